"""What a shell command line does, as far as that shows without running it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_WORD = r"""\d?>&\d|&>>?|\d?>>?|<<?|&&|\|\||[;|&\n]|(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s;|&<>"'\\])+"""
_SEPARATORS = ("&&", "||", ";", "|", "&", "\n")
_WRAPPERS = ("time", "env", "nice", "sudo", "timeout", "command", "exec", "npx", "bunx")
_RUNNERS = (["uv", "run"], ["poetry", "run"], ["bundle", "exec"], ["hardwon", "run"], ["pnpm", "exec"])
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn")  # `npm run test` is `npm test`
_READ_ONLY = frozenset(
    """. [ ag awk bat cat cd cut date diff du echo export false fd file find get-childitem get-content grep head jq less
    ls nl popd printenv printf ps pushd pwd rg sed select-object select-string set sleep sort source stat tail tee test
    tr tree true type uniq wc which""".split()  # noqa: SIM905
)
_GIT_READ_ONLY = ("add", "blame", "branch", "diff", "grep", "log", "ls-files", "rev-parse", "show", "status")
_GIT_CHANGING = ("apply", "checkout", "cherry-pick", "merge", "pull", "restore", "revert", "stash")
_CHANGING = ("chmod", "cp", "ln", "mkdir", "mv", "patch", "rm", "set-content", "touch")
_CHANGING_VERBS = (
    "add",
    "clean",
    "config",
    "install",
    "migrate",
    "remove",
    "restart",
    "sync",
    "tidy",
    "uninstall",
    "update",
    "upgrade",
)
_WRITES_IN_SCRIPT = (".write(", ".write_text(", "writeFileSync(", "Set-Content ")
_OUTPUT_FLAGS = ("--tb", "--reporter", "--format", "--color", "--log-level")
_NOT_A_RUN = ("--help", "--version", "--collect-only", "--dry-run", "--list", "--no-run")


class ParsedCommand(NamedTuple):
    words: list[str]  # of the last program that does real work, without flags; none if the line is read-only
    hides_status: bool  # something runs after that program, as in `pytest | tail`
    changes_files: bool
    commits: bool
    is_compound: bool  # several commands in a row, as in `pip install x && pytest`
    in_background: bool  # the shell does not wait for that program, as in `npm start &`


class SimpleCommand(NamedTuple):
    """One program and its arguments, as they were typed."""

    operator: str  # the one before it, such as `&&` or `|`
    words: list[str]
    target: str  # the file that it writes to

    @property
    def program(self) -> list[str]:
        """Without variables and launchers: `CI=1 uv run python -m pytest -x` is `pytest -x`."""
        return _unwrapped(self.words)

    @property
    def is_read_only(self) -> bool:
        program = self.program
        return not (plain := _without_flags(program)) or (_is_read_only(program, plain) and not self.changes_files)

    @property
    def changes_files(self) -> bool:
        program = self.program
        return bool(plain := _without_flags(program)) and _changes_files(program, plain, self.target)


def simple_commands(line: str) -> list[SimpleCommand]:
    return _split(_without_script(line)[0])


def parse_command(line: str) -> ParsedCommand:
    line, script = _without_script(line)
    words: list[str] = []
    hides = changes = commits = background = is_last = False
    for before, step, target in _split(line):
        background, is_last = background or (is_last and before == "&"), is_last and before == "|"
        program = _unwrapped(step)
        plain = _without_flags(program)
        if not plain:
            continue
        changes = changes or _changes_files(program, plain, target)
        commits = commits or (plain[0] == "git" and "commit" in plain[1:3])
        if _is_read_only(program, plain):
            hides = hides or before != "&&"
        else:
            words, hides = [*plain, script] if script and len(plain) == 1 else plain, False
            background, is_last = False, True
    is_compound = any(operator in line.strip() for operator in ("&&", ";", "\n"))
    return ParsedCommand(words, hides and bool(words), changes, commits, is_compound, background)


def script_writes_files(line: str) -> bool:
    """Whether a script in the line itself writes a file, as when an agent edits through `python - <<EOF`."""
    return any(map(line.replace("stdout.write", "").replace("stderr.write", "").__contains__, _WRITES_IN_SCRIPT))


def covers(passed: Sequence[str], failed: Sequence[str]) -> bool:
    """Whether one command's success shows that another is fixed: `pytest` covers `pytest tests/a.py::test_b`."""
    if not passed or len(passed) > len(failed):
        return False
    same = all(a == b or b.startswith((f"{a}::", f"{a.rstrip('/')}/")) for a, b in zip(passed, failed, strict=False))
    return same and all(re.search(r"[/._]|::", word) for word in failed[len(passed) :])


def _without_script(line: str) -> tuple[str, str]:
    """The line without its comments and here-documents, and the first of those."""
    line, scripts = line[:4000].replace("\\\n", " "), []
    while heredoc := "<<" in line and re.search(r"<<-? ?['\"]?(\w+)['\"]?(.*)\n((?s:.*?))(?:\n\s*\1\b|\Z)", line):
        line = line[: heredoc.start()] + heredoc[2] + line[heredoc.end() :]
        scripts.append(heredoc[3])
    return "\n".join(each for each in line.split("\n") if not each.lstrip().startswith("#")), "".join(scripts[:1])


def _split(line: str) -> list[SimpleCommand]:
    steps, before, target = [], "", ""
    step: list[str] = []
    tokens = iter([*re.findall(_WORD, line), ";"])
    for token in tokens:
        if token in _SEPARATORS:
            steps.append(SimpleCommand(before, step, target))
            before, step, target = token, [], ""
        elif token[-1] in "<>":
            file = next(tokens, "")
            target = file if token in (">", ">>") else target
        elif not token.lstrip("012").startswith(">&"):
            step.append(token)
    return steps


def _unwrapped(words: list[str]) -> list[str]:
    """Without variables and launchers, and with the program's bare name: `CI=1 uv run python -m pytest` is `pytest`."""
    while words:
        name = words[0].lstrip("(").replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        if [name, *words[1:2]] in _RUNNERS or (name.startswith("python") and words[1:2] == ["-m"]):
            words = words[2:]
        elif name in _SCRIPT_RUNNERS and words[1:2] == ["run"]:
            words = [name, *words[2:]]
        elif name == "git" and words[1:2] == ["-C"]:
            words = [name, *words[3:]]
        elif name in _WRAPPERS or "=" in words[0] or name.startswith("-") or name.rstrip("sm").isdigit():
            words = words[1:]
        else:
            return [name, *words[1:]]
    return []


def _without_flags(words: list[str]) -> list[str]:
    """A flag's value is dropped only where it surely is one. Any other may choose what runs, as in `-k test_pay`."""
    pairs = zip(["", *words], words, strict=False)
    return [
        word
        for before, word in pairs
        if not (word.startswith("-") or before in _OUTPUT_FLAGS or (before.startswith("-") and word.isdigit()))
    ]


def _is_read_only(program: list[str], plain: list[str]) -> bool:
    is_git = plain[0] == "git" and any(word in _GIT_READ_ONLY for word in plain[1:2])
    return is_git or plain[0] in _READ_ONLY or any(flag in program for flag in _NOT_A_RUN)


def _changes_files(program: list[str], plain: list[str], target: str) -> bool:
    name, verbs = plain[0], plain[1:3]
    if name in ("sed", "perl"):
        return any(word.startswith(("-i", "-pi", "--in-place")) for word in program)
    if name in ("cat", "echo", "printf"):
        return bool(target) and not target.startswith(("/dev/", "/tmp/"))
    return name in _CHANGING or any(verb in (_GIT_CHANGING if name == "git" else _CHANGING_VERBS) for verb in verbs)
