"""The calls that a shell line makes, and what each is for: looking, preparing, editing, checking or other work."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from hardwon.analysis.shell import SimpleCommand, simple_commands

Purpose = Literal["look", "prepare", "edit", "check", "work"]

_MAX_HEAD = 3
_NO_JOINERS, _JOINERS_AS_SPACES = str.maketrans("", "", "-_:"), str.maketrans("-_:./", "     ")
_NO_QUOTES = str.maketrans("", "", "\"'\\")
_SHELL_SYNTAX = frozenset({"for", "while", "until", "if", "do", "done", "then", "else", "fi", "case", "{", "}", "exit"})
_FOLDER_FLAGS = ("-C", "--prefix", "--cwd", "--dir", "--filter")
_KEEPS_ERRORS = ("tail", "head", "tee", "cat")
# After these verbs come operands, such as a package or a branch, and no further subcommand.
_LAST_VERBS = frozenset("add build checkout clone commit fetch install merge pull push rebase test".split())  # noqa: SIM905
_FORMATTING = frozenset({"black", "fix", "fmt", "format", "gofmt", "goimports", "isort"})
_PREPARING = _FORMATTING.union(
    """activate bootstrap build bundle chmod ci clean codegen compile deps download export fetch gen generate install
    migrate mkdir prepare pull rebase rebuild restore seed setup source start sync tidy unset up use vendor
    .""".split()  # noqa: SIM905
)
_CHECKING = frozenset("check clippy eslint jest lint mypy pytest rspec test tsc typecheck vet vitest".split())  # noqa: SIM905
_FIXING_FLAGS = ("--fix", "--write", "--apply", "--autocorrect")
_LOOKING = frozenset("env freeze help info list logs lsof remote show status version view whoami -V -h".split())  # noqa: SIM905
_GIT_EDITING = ("am", "clean", "mv", "reset", "rm", "switch")


class Call(NamedTuple):
    variables: Sequence[str]  # those set before the program, as `CI=1`
    words: Sequence[str]
    folder: str  # from the root, which is "."; empty if it is unknown or outside the repository
    purpose: Purpose
    shows_result: bool = True  # False behind `|| true` or `| grep`, where a failure would look like a pass

    @property
    def text(self) -> str:
        return " ".join([*self.variables, *self.words])

    @property
    def head(self) -> tuple[str, ...]:
        """The program and its subcommands, without flags and operands: `gh pr view`, `python -m pytest`."""
        head = [self.words[0]]
        for before, word in pairwise(self.words if self.purpose != "look" or head[0] in ("git", "gh") else ()):
            if len(head) == _MAX_HEAD or head[-1] in _LAST_VERBS:
                break
            if word in ("-m", "manage.py") or word.startswith("@") or not (word.startswith("-") or is_operand(word)):
                head.append(word)
            elif not (is_flag(word) or before in _FOLDER_FLAGS):
                break
        return tuple(head)

    @property
    def rewrites_code(self) -> bool:
        """Whether it is a formatter, or a linter that fixes what it finds."""
        return not _FORMATTING.isdisjoint(_parts(self.words)) or any(flag in self.words for flag in _FIXING_FLAGS)

    @property
    def options(self) -> set[str]:
        """The names of its flags and variables, and the wildcards that the shell expands in it."""
        names = {word.partition("=")[0] for word in (*self.variables, *filter(is_flag, self.words))}
        return names.union(*map(wildcards_in, self.words))


class Place(NamedTuple):
    root: str
    folder: str  # the shell's working folder


def calls_in(line: str, place: Place) -> list[Call]:
    """In order. A `cd` only sets the folder of the calls after it. Paths in the repository start from `.`."""
    commands = [command for command in simple_commands(line) if command.words]
    folder, calls = _from_root(place.folder, place), []
    for number, command in enumerate(commands):
        words = [portable(word, place) for word in command.words]
        if words[0].lstrip("(") in ("cd", "pushd") and len(words) > 1:
            folder = _after_cd(command.words[1].strip("\"'"), folder, place)
            continue
        variables = list(takewhile(_is_assignment, words))
        if (words := words[len(variables) :]) and words[0] not in _SHELL_SYNTAX:
            calls.append(Call(variables, words, folder, _purpose(command), _shows_result(commands[number + 1 :])))
    return calls


def portable(text: str, place: Place) -> str:
    """With `.` for the root and `~` for the home folder. A neighbour such as `shop-admin` is not part of `shop`."""
    first, *later = text.split(place.root)
    text = first + "".join(
        (place.root if rest[:1].isalnum() or rest[:1] in ("-", "_") else ".") + rest for rest in later
    )
    return text.replace(os.path.expanduser("~/"), "~/")


def is_flag(word: str) -> bool:
    return word.startswith("-") and word.strip("-") != ""


def is_operand(word: str) -> bool:
    """Whether this is a file, a number or a text: an argument that differs from one day to the next."""
    return not word.startswith("-") and not (word[0].isalpha() and word.translate(_NO_JOINERS).isalnum())


def wildcards_in(word: str) -> set[str]:
    return set() if unquoted(word) != word else set(word) & set("*?[")


def unquoted(word: str) -> str:
    return word.translate(_NO_QUOTES)


def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _purpose(command: SimpleCommand) -> Purpose:
    program = command.program or command.words
    name, named = program[0], set(_parts(program))
    if name == "git" and command.changes_files and "pull" not in named:
        return "edit"
    if (name == "git" and named.intersection(_GIT_EDITING)) or name in ("cp", "mv", "rm", "patch", "sed", "perl"):
        return "look" if command.is_read_only else "edit"
    if name in ("export", "unset", "source", "."):
        return "prepare"
    if command.is_read_only or _LOOKING.intersection(program[:2]):
        return "look"
    if "fix" in named or any(flag in program for flag in _FIXING_FLAGS):
        return "prepare"
    if named & _CHECKING and not command.changes_files:
        return "check"
    if named & _PREPARING:
        return "prepare"
    if command.changes_files or command.target:
        return "edit"
    return "check" if command.operator == "|" else "work"  # without its input, it is no step to pass on


def _parts(program: Sequence[str]) -> Iterator[str]:
    """The parts of the words that name what is run: `lint` and `fix` of `npm run lint:fix`."""
    names = [word for word in program[1:] if not is_flag(word) and (not is_operand(word) or word.endswith(".sh"))]
    for name in (program[0], *names[:_MAX_HEAD]):
        yield from name.translate(_JOINERS_AS_SPACES).split()


def _shows_result(later: Sequence[SimpleCommand]) -> bool:
    filters = takewhile(lambda command: command.operator == "|", later)
    return all(each.words[0] in _KEEPS_ERRORS for each in filters) and all(each.operator != "||" for each in later)


def _after_cd(target: str, folder: str, place: Place) -> str:
    if os.path.isabs(target):
        return _from_root(target, place)
    if not folder or re.search("[$~`]", target):
        return ""
    # Some hosts name the working folder as it is after the command.
    has_arrived = f"/{folder}".endswith(f"/{posixpath.normpath(target)}")
    return folder if has_arrived else _from_root(os.path.join(place.root, folder, target), place)


def _from_root(path: str, place: Place) -> str:
    path, root = (os.path.normpath(each).replace("\\", "/") for each in (path, place.root))
    return "." if path == root else path.removeprefix(f"{root}/") if path.startswith(f"{root}/") else ""
