"""How many made-up secrets redaction catches, and how much ordinary text it touches.

    python -m benchmarks.secrets [FOLDER...]

Every value is drawn when this runs, so that no scanner takes the repository for a leak. In a template, `{a32}` is 32
letters and digits, `{h32}` hexadecimal, `{u32}` URL-safe base64, `{b32}` base64, `{c32}` capitals and digits, `{l32}`
small letters and digits, `{d9}` digits, `{uuid}` a UUID, and `{pw}` a password such as people choose.
"""

import random
import re
import string
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

from hardwon.analysis.secrets import find_secrets, redact

CASES = Path(__file__).with_name("secrets.txt")
_ALPHANUMERIC = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _ALPHANUMERIC,
    "b": _ALPHANUMERIC + "+/",
    "c": string.ascii_uppercase + string.digits,
    "d": string.digits,
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "u": _ALPHANUMERIC + "-_",
}
_WORDS = ("walnut", "harbor", "violet", "tundra", "pickle", "lantern", "maple", "otter", "cobalt", "meadow")


def _value(code: str, chance: random.Random) -> str:
    if code == "uuid":
        return str(uuid.UUID(int=chance.getrandbits(128)))
    if code == "pw":
        first, second = chance.sample(_WORDS, 2)
        number = chance.randrange(10, 2030)
        styles = (f"{first.title()}{number}!", f"{first}{number}", f"{first}-{second}-{number}", f"{first}{second}")
        return chance.choice((*styles, f"{first.title()}.{number}", _value("a14", chance)))
    return "".join(chance.choices(_ALPHABETS[code[0]], k=int(code[1:])))


def _filled(template: str, chance: random.Random) -> tuple[str, str]:
    """The text, and the longest value in it."""
    values = []

    def draw(match: re.Match[str]) -> str:
        values.append(_value(match[1], chance))
        return values[-1]

    text = re.sub(r"\{(pw|uuid|[a-u]\d+)\}", draw, template).replace("␛", "\x1b").replace("␤", "\n")
    return text, max(values, key=len)


def trials(seed: int, draws: int) -> Iterator[tuple[str, str, bool]]:
    """Each text's section and the text, and whether no eight characters of its secret were left."""
    chance, section = random.Random(seed), ""
    for line in filter(None, CASES.read_text(encoding="utf-8").splitlines()):
        if line.startswith("## "):
            section = line[3:]
            continue
        for _ in range(draws):
            text, secret = _filled(line, chance)
            left = redact(text)[0]
            yield section, text, not any(secret[start : start + 8] in left for start in range(max(len(secret) - 7, 1)))


def main(folders: list[str]) -> None:
    results: dict[str, list[bool]] = {}
    for section, _, caught in trials(seed=1, draws=10):
        results.setdefault(section, []).append(caught)
    for section, caught in results.items():
        print(f"{section}: {sum(caught)} of {len(caught)} caught ({sum(caught) / len(caught):.1%})")
    for folder in folders:
        texts = [file.read_text("utf-8", "replace") for file in Path(folder).rglob("*") if file.is_file()]
        hits = sum(secret.is_credential for text in texts for secret in find_secrets(text))
        print(f"{folder}: {hits} taken for credentials in {len(texts):,} files")


if __name__ == "__main__":
    main(sys.argv[1:])
