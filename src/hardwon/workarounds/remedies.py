"""Whether a call that passed is the remedy of an earlier failure, and the general rule that the two suggest.

Most calls that pass after a failure are no remedy: they look around, try something else, or run less.
"""

import os
from collections.abc import Sequence
from itertools import takewhile

from hardwon.analysis.failures import cause_of
from hardwon.workarounds.calls import Call, is_flag, is_operand, unquoted, wildcards_in
from hardwon.workarounds.safety import evades_safeguard, is_safe_to_show
from hardwon.workarounds.workaround import Failure, Form, Rule

_MAX_TEXT = 120
_MAX_STEPS = 2
_MAX_PROGRAM_WORDS = 8
_LAUNCHERS = ("run", "exec", "-m", "--", "x", "dlx", "npx", "bunx", "uvx", "pnpm", "yarn", "bash", "sh", "xvfb-run")
_FAMILIES = ({"npm", "yarn", "pnpm", "bun", "npx", "bunx"}, {"docker", "podman"}, {"sh", "bash", "zsh"})
_INTERPRETERS = ("python", "node", "ruby")
_SERVICE_VERBS = ("up", "start", "restart")
# Flags that run less, accept a wrong result or only change what is printed. Each is the start of a flag.
_NO_REMEDY = (
    *("-k", "-t", "-run", "--grep", "--deselect", "--exclude", "--only", "--testName", "--testPath", "--lf", "-short"),
    *("--pass", "--exit-zero", "--max-warnings", "--no-fail", "--no-error", "--if-present", "--update", "--no-cov"),
    *("-v", "--verbose", "-q", "--quiet", "--silent", "--debug", "--tb", "--reporter", "--dry", "--log"),
)
_CONCURRENCY_FLAGS = ("--runInBand", "--test-threads", "--no-file-parallelism", "--maxWorkers", "--workers", "--pool")

Option = tuple[str, ...]  # a variable, or a flag with the word after it, which may be its value


def rule_for(failure: Failure, passed: Call) -> Rule | None:
    failed = failure.call
    if any(map(evades_safeguard, (failed, passed))) or (passed.purpose == "look" and failed.purpose != "look"):
        return None
    if passed.rewrites_code and not failed.rewrites_code:
        return None  # `prettier --write` is no other way to run `prettier --check`, though it may be a step
    is_prepared = any(step.purpose == "prepare" for step in failure.steps)
    if is_prepared or failure.cause == "no service":
        rule = _step(failure) if _covers(passed, failed) else None
    elif failed.text == passed.text:
        rule = _other_folder(failure, passed) or _step(failure)
    else:
        changes = (_quoted, _other_program, _other_options, _other_subcommand)
        rule = next(filter(None, (change(failure, passed) for change in changes)), None)
    texts = (rule.failing.text, rule.remedy.text) if rule else ()
    return rule if all(len(text) <= _MAX_TEXT and is_safe_to_show(text) for text in texts) else None


def _covers(passed: Call, failed: Call) -> bool:
    """Whether `passed` is the same command, or one that runs more."""
    return passed.variables == failed.variables and passed.head == failed.head and {*passed.words} <= {*failed.words}


def _step(failure: Failure) -> Rule | None:
    """`npm test`, `npm install`, `npm test`. If no step is known to prepare, a single other may be the remedy."""
    failed = failure.call
    others = {step.text: step for step in failure.steps if step.purpose != "check" and step.head != failed.head}
    preparing = [step for step in others.values() if step.purpose == "prepare"]
    steps = preparing or [*others.values()]
    if not steps or len(steps) > (_MAX_STEPS if preparing else 1):
        return None
    if failure.cause == "no service" and not any(verb in step.text for step in steps for verb in _SERVICE_VERBS):
        return None
    if failed.words[0] == steps[-1].words[0] == "git":  # git says itself when to pull or fetch
        return None
    steps = list(map(_for_any_file, steps))
    last = steps[-1]
    operands = [word for word in last.words if word not in (*last.head, "…") and not is_flag(word)]
    remedy = Form(" && ".join(_in_folder(step, failed) for step in steps), last.head, operands)
    is_tentative = not preparing or last.words[0] == "mkdir" or (_may_be_flaky(failure) and not last.rewrites_code)
    return Rule("step", Form(_outline(failed), failed.head), remedy, is_tentative)


def _may_be_flaky(failure: Failure) -> bool:
    """Tests failed, and the error names nothing that is missing. Whatever came before their pass may be chance."""
    first_error = failure.error.partition("\n")[0]
    is_test = any("test" in word or word in ("jest", "rspec") for word in failure.call.words)
    return is_test and failure.cause == "failed checks" and cause_of(first_error, "") == "other"


def _for_any_file(step: Call) -> Call:
    """The files that a formatter is given are those of one day's work."""
    files = [*takewhile(lambda word: is_operand(word) and word.strip("./"), step.words[:0:-1])]
    return step._replace(words=[*step.words[: -len(files)], "…"]) if files and step.rewrites_code else step


def _other_folder(failure: Failure, passed: Call) -> Rule | None:
    """`cargo test`, `cd app && cargo test`. With a path among the arguments, that path was simply wrong."""
    failed = failure.call
    if failed.head == failed.head[:1] and failed.words[0].startswith(_INTERPRETERS):  # its script is the argument
        return None
    has_moved = failed.folder and passed.folder not in ("", ".", failed.folder)
    if not has_moved or failure.cause not in ("not found", "bad call", "no program") or _operands(failed):
        return None
    remedy = Form(f"cd {passed.folder} && {_outline(passed)}", passed.head, folder=passed.folder)
    return Rule("change", Form(_outline(failed), failed.head, folder=failed.folder), remedy)


def _quoted(failure: Failure, passed: Call) -> Rule | None:
    """zsh refuses a wildcard that matches nothing, as in `git add app/[id].tsx` or `pip install .[dev]`."""
    failed = failure.call
    for word in filter(failure.names, filter(wildcards_in, failed.words)):
        quoted = [each for each in passed.words if each != word and unquoted(each) == word]
        if quoted and passed.head == failed.head:
            failing = Form(f"{' '.join(failed.head)} {word}", failed.head[:1], sorted(wildcards_in(word))[:1])
            return Rule("change", failing, Form(f"{' '.join(failed.head)} {quoted[0]}", failed.head[:1]))
    return None


def _other_program(failure: Failure, passed: Call) -> Rule | None:
    """The same arguments to another program or launcher: `python3 a.py`, `uv run pytest`, `bun test` without `rtk`."""
    failed = failure.call
    same = len(_common_start(failed.words[::-1], passed.words[::-1]))
    old, new = (call.words[: len(call.words) - same] for call in (failed, passed))
    if failed.words[0] == passed.words[0] or max(len(old), len(new)) > _MAX_PROGRAM_WORDS:
        return None
    if not old:
        is_sure = new[-1] in _LAUNCHERS or new[0] in _LAUNCHERS
    elif not new:
        is_sure = failure.cause != "failed checks"
    else:
        is_sure = _are_alike(old, new)
    if not is_sure and not (same and failure.cause == "no program"):
        return None
    # A launcher that is installed may fail for one program only.
    depth = 2 if old and not new and failure.cause != "no program" else 1
    variables = [each for each in passed.variables if each not in failed.variables]
    failing = Form(_start(failed, len(old)), failed.head[:depth])
    remedy = Form(" ".join([*variables, _start(passed, len(new))]), passed.head[: len(new) or 1])
    return Rule("change", failing, remedy, is_tentative=not is_sure)


def _are_alike(old: Sequence[str], new: Sequence[str]) -> bool:
    """`pip` and `python3 -m pip`, `docker-compose` and `docker compose`, `npm` and `pnpm`; not `mypy` and `ruff`."""
    ours, theirs = os.path.basename(old[0]), [os.path.basename(word) for word in new]
    rest = [word for word in (*old[1:], *new[1:-1]) if word not in _LAUNCHERS]
    if ours == "-".join(theirs) or any({ours, theirs[0]} <= family for family in _FAMILIES):
        return not rest
    last = theirs[-1] if len(old) == 1 else theirs[0]
    return not rest and (ours in last or last in ours)


def _other_options(failure: Failure, passed: Call) -> Rule | None:
    """The same command with other flags or variables."""
    failed = failure.call
    ours, theirs = _options(failed), _options(passed)
    removed, added = [each for each in ours if each not in theirs], [each for each in theirs if each not in ours]
    if _without(failed, removed) != _without(passed, added):
        return None
    blamed, helpful = _what_mattered(failure, removed, added)
    if not (blamed or helpful):
        return None
    old, new = [*map(_name, blamed)], sorted(map(_name, helpful))
    is_sure = bool(blamed) or failure.cause != "other" or not is_flag(helpful[0][0]) or failure.names(helpful[0][0])
    is_sure = is_sure and (not _may_be_flaky(failure) or any(failure.names(each[0]) for each in helpful))
    if changed := [option for option in helpful if _name(option) in map(_name, removed)]:
        # Only a value differs, as in `--repo wrong/name`. That is a slip, unless the same value mends it again.
        new, is_sure = [*new, *(option[-1] for option in changed)], False
        if not blamed or failure.cause == "not found" or any(map(_is_path, (*blamed, *changed))):
            return None
    head = _common_start(failed.head, passed.head)
    failing = Form(_with_options(failed, head, blamed or removed, passed), head[:1] if blamed else head, old)
    remedy = Form(_with_options(passed, head, helpful, failed), failing.head, new)
    return Rule("change", failing, remedy, is_tentative=not is_sure)


def _what_mattered(failure: Failure, removed: list[Option], added: list[Option]) -> tuple[list[Option], list[Option]]:
    """The removed options that the error is about, and the added ones that can be a remedy. None where it gave up."""
    blamed = [option for option in removed if any(map(failure.names, option))]
    helpful = [option for option in added if not option[0].startswith(_NO_REMEDY)]
    if failure.cause == "bad call" and blamed:
        return blamed, helpful
    if helpful != added or not helpful:  # dropping `--strict` is giving up
        return [], []
    if failure.cause == "failed checks":  # most flags that make failing tests pass do so by leaving tests out
        is_same_run = all(each[0].startswith(_CONCURRENCY_FLAGS) or not is_flag(each[0]) for each in added)
        return [], helpful if is_same_run and not removed else []
    return blamed, helpful


def _other_subcommand(failure: Failure, passed: Call) -> Rule | None:
    """`npm run typecheck`, which is unknown, and straight after it `npm run type-check` or `npx tsc`."""
    failed = failure.call
    if failure.cause != "bad call" or failure.later_calls or failed.purpose == "look":
        return None
    unknown = [word for word in failed.words[1:] if not is_flag(word) and failure.names(word)][-1:]
    if passed.head == failed.head or not unknown or is_operand(unknown[0]):
        return None
    new = [word for word in passed.words[1:] if word not in failed.words and not is_flag(word)]
    is_sure = failed.words[0] == passed.words[0] and any(_are_spelled_alike(a, b) for a in unknown for b in new)
    failing = Form(_outline(failed), failed.head, [word for word in unknown if word not in failed.head])
    numbers = {word for word in failed.words if word.isdigit()}  # a pull request's, which the remedy may have in a path
    words = ["/".join("…" if part in numbers else part for part in word.split("/")) for word in passed.words]
    remedy = Form(_in_folder(passed._replace(words=words), failed), passed.head)
    return Rule("change", failing, remedy, is_tentative=not is_sure)


def _are_spelled_alike(one: str, other: str) -> bool:
    one, other = ("".join(filter(str.isalnum, word)) for word in (one, other))
    return one in other or other in one


def _options(call: Call) -> list[Option]:
    pairs = zip(call.words, [*call.words[1:], "-"], strict=True)
    flags = [(word,) if after[0] == "-" or "=" in word else (word, after) for word, after in pairs if is_flag(word)]
    return [*((variable,) for variable in call.variables), *flags]


def _name(option: Option) -> str:
    return option[0].partition("=")[0]


def _is_path(option: Option) -> bool:
    return option[-1].rpartition("=")[2].startswith((".", "/", "~"))


def _without(call: Call, options: Sequence[Option]) -> list[str]:
    dropped = {word for option in options for word in option}
    return [word for word in call.words if word not in dropped]


def _common_start(one: Sequence[str], other: Sequence[str]) -> list[str]:
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]


def _operands(call: Call) -> list[str]:
    return list(filter(is_operand, call.words[1:]))


def _outline(call: Call) -> str:
    """The call up to the end of its head: `pnpm --filter web test …`."""
    return _up_to(call, call.words.index(call.head[-1]) + 1)


def _start(call: Call, program_words: int) -> str:
    """The program, and the words after it up to the first flag or operand: `python …`."""
    ends = (
        at for at, word in enumerate(call.words) if at >= max(program_words, 1) and (word[0] == "-" or is_operand(word))
    )
    return _up_to(call, next(ends, len(call.words)))


def _up_to(call: Call, end: int) -> str:
    return " ".join([*call.words[:end], *["…"] * (end < len(call.words))])


def _with_options(call: Call, head: Sequence[str], options: Sequence[Option], other: Call) -> str:
    """The call with only the words that matter. A value that the other call has too is not among them."""
    values = {word for option in options for word in option[1:] if word not in other.words}
    kept = {*head, *(option[0] for option in options), *values}
    words: list[str] = []
    for word in (*(each for each in call.variables if each in kept), *call.words):
        if word in kept or words[-1] != "…":
            words.append(word if word in kept else "…")
    return " ".join(words)


def _in_folder(call: Call, failed: Call) -> str:
    return call.text if call.folder in ("", ".", failed.folder) else f"cd {call.folder} && {call.text}"
