"""Whether hardwon works in this repository, and what to do where it does not. Nothing is downloaded."""

import contextlib
import json
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from hardwon.agents.hook.last_run import last_run
from hardwon.agents.hook.process import LOG, is_switched_off
from hardwon.agents.install.parts import Part
from hardwon.agents.install.plan import InitRecord, detect_hosts, hooks_of, read_record, servers_of
from hardwon.agents.skills import shipped_skills
from hardwon.documents import Lessons, where_to_look
from hardwon.hosts import HOSTS, Host
from hardwon.search import Search, is_downloaded, model_name
from hardwon.workspace import (
    DAY,
    HardwonError,
    Reporter,
    Workspace,
    cache_home,
    find_program,
    lacking,
    plural,
    read_records,
    state_home,
)

# note: hardwon works, but with less than it could. fault: something that was meant to work does not.
Status = Literal["ok", "note", "fault"]
_MAX_LISTED = 5
_NOT_WIRED = "is not wired in"


@dataclass(frozen=True)
class Check:
    area: str  # a host's name, or a part of hardwon
    status: Status
    message: str
    fix: str = ""


def examine(path: str = ".") -> list[Check]:
    """An area that cannot be examined is one fault, and the others are still examined."""
    notes: list[str] = []
    workspace = Workspace(path, Reporter(notes.append))
    areas = {"git": _git, "lessons": _lessons, "index": _index, "model": _model, "guards": _guards, "agents": _agents}
    checks: list[Check] = []
    for area, look in areas.items():
        try:
            checks += look(workspace)
        except HardwonError as error:
            cause = str(HardwonError(error.cause, path=error.path, line=error.line))
            if all(check.message != cause for check in checks):
                checks.append(Check(area, "fault", cause, error.fix or ("Mend that file." if error.path else "")))
    told = " ".join(check.message for check in checks)
    return checks + [Check("other", "note", note) for note in notes[:_MAX_LISTED] if note.split(". ")[0] not in told]


def _git(workspace: Workspace) -> Iterator[Check]:
    git, lost = workspace.git, "so review, drift and candidates have less to go on"
    if git.refusal:
        raise git.refusal
    if not find_program("git"):
        yield Check("git", "fault", "git is not installed", "Install it, and put it on PATH.")
    elif not git.available:
        yield Check("git", "note", f"this is no git repository, {lost}", "`git init` makes one.")
    elif git.is_shallow():
        yield Check("git", "note", f"this clone is shallow, {lost}", "`git fetch --unshallow` gets the rest.")
    elif git.is_partial():
        yield Check(
            "git", "note", f"this is a partial clone, {lost}", "`git fetch --refetch --no-filter` gets the rest."
        )
    elif not git.resolve("HEAD"):
        yield Check("git", "note", f"there are no commits yet, {lost}")
    else:
        yield Check("git", "ok", "the whole history is here")


def _lessons(workspace: Workspace) -> Iterator[Check]:
    lessons = Lessons(workspace)
    places = [*lessons.places.folders, *lessons.places.others]
    counts = Counter(_place_of(lesson.path, places) for lesson in lessons)
    for place, count in counts.most_common(_MAX_LISTED):
        yield Check("lessons", "ok", f"{count:,} in {place}")
    if rest := counts.most_common()[_MAX_LISTED:]:
        yield Check("lessons", "ok", f"{sum(count for _, count in rest):,} in {plural(len(rest), 'other place')}")
    if not counts:
        fix = f"{where_to_look(workspace)} `hardwon candidates` finds the fixes that deserve one."
        yield Check("lessons", "note", "none were found", fix)
    settings = workspace.settings
    for key, place in (("folder", settings.folder), *(("include", each) for each in settings.include)):
        if place and not re.search(r"[*?\[]", place) and not workspace.exists(place):
            yield Check(
                "lessons", "note", f"the setting {key} names {place}, which is not there", "Check its spelling."
            )


def _place_of(path: str, places: list[str]) -> str:
    return max((place for place in places if f"{path}/".startswith(f"{place}/")), key=len, default=".")


def _index(workspace: Workspace) -> Iterator[Check]:
    count = Search(workspace, download=False).count()
    if count and not os.access(workspace.cache_dir, os.W_OK):
        cause = f"the cache in {cache_home()} cannot be written, so every call starts afresh"
        yield Check("index", "fault", cause, "Set HARDWON_CACHE_DIR to a folder that can.")
    else:
        yield Check("index", "ok", f"ready, with {plural(count, 'lesson')}")


def _model(workspace: Workspace) -> Iterator[Check]:
    name = model_name()
    if not name:
        yield Check("model", "ok", "switched off, so search goes by words alone")
    elif lack := lacking("onnxruntime"):
        yield Check("model", "note", lack, "Install it, if it has a build for this system.")
    elif is_downloaded(name):
        yield Check("model", "ok", f"{name} is ready")
    elif os.path.isabs(os.path.expanduser(name)):
        yield Check("model", "fault", f"{name} holds no model", "Put tokenizer.json and model.onnx in it.")
    else:
        fix = "The first `hardwon recall` with lessons and a network fetches it. The hook never does."
        yield Check("model", "note", f"{name} is not downloaded, so search goes by words alone", fix)


def _guards(workspace: Workspace) -> Iterator[Check]:
    if lack := lacking("re2", "ast_grep_py"):
        yield Check("guards", "note", lack, "Install it. Where it has no wheel, that takes a compiler.")


def _agents(workspace: Workspace) -> Iterator[Check]:
    record = read_record(workspace)
    named = {*record.agents, *detect_hosts(workspace, record)}
    hosts = [host for name, host in HOSTS.items() if name in named or last_run(workspace, name)]
    if not hosts:
        fix = f"Run `hardwon init --agent NAME`, with one of {', '.join(HOSTS)}."
        yield Check("agents", "note", "none is set up", fix)
        return
    if not find_program("hardwon"):
        yield Check("agents", "fault", "hardwon is not on PATH, where they look for it", "Install it with pipx or uv.")
    if is_switched_off():
        yield Check("agents", "note", "the hook is switched off", "Unset HARDWON_HOOK.")
    for host in hosts:
        yield from _host(workspace, host, record)
    yield from _hook_errors(workspace)


def _host(workspace: Workspace, host: Host, record: InitRecord) -> Iterator[Check]:
    ran = last_run(workspace, host.name)
    # A hook that runs though the repository does not call it comes from a plugin or from the user's own settings.
    is_expected = host.name in record.agents or not ran
    servers = list(_wiring(workspace, host, "MCP server", servers_of(workspace, host, record), is_expected))
    hooks = list(_wiring(workspace, host, "hook", hooks_of(host, record), is_expected))
    init = f"Run `hardwon init --agent {host.name}`."
    if host.name not in record.agents and all(_NOT_WIRED in check.message for check in (*servers, *hooks)):
        yield Check(host.name, "note", "it seems to be used here, but hardwon is not set up for it", init)
        return
    yield from (*servers, *hooks, *_switched_off(workspace, host))
    if host.name in record.agents:
        skills = (name for name in shipped_skills() if name in record.skills)
        if gone := [name for name in skills if not workspace.exists(f"{host.skills}/{name}/SKILL.md")]:
            yield Check(host.name, "note", f"{host.skills} lacks {', '.join(gone)}", init)
    if ran:
        yield Check(host.name, "ok", f"the hook last ran {_ago(time.time() - ran)}")
    elif any(check.status == "ok" for check in hooks):
        yield Check(
            host.name,
            "note",
            "the hook has not run yet",
            f"In {host.title}, {host.next_step or 'start a conversation.'}",
        )


def _switched_off(workspace: Workspace, host: Host) -> Iterator[Check]:
    """What is wired can still be disabled, in the hooks' own file or in the personal one beside it."""
    for path in (host.hooks.path, host.hooks.path.replace(".json", ".local.json")) if host.hooks else ():
        with contextlib.suppress(HardwonError, ValueError, TypeError, AttributeError):  # it says nothing of this
            settings = json.loads(workspace.read(path).text)
            if settings.get("disableAllHooks") is True:
                yield Check(host.name, "fault", f"{path} switches all hooks off", "Remove disableAllHooks from it.")
            if "hardwon" in settings.get("disabledMcpjsonServers", ()):
                fix = "Remove hardwon from its disabledMcpjsonServers."
                yield Check(host.name, "fault", f"{path} switches the MCP server off", fix)


def _wiring(workspace: Workspace, host: Host, what: str, parts: Iterable[Part], is_expected: bool) -> Iterator[Check]:
    init = f"Run `hardwon init --agent {host.name}`."
    for part in parts:
        try:
            text = workspace.read(part.path).text if os.path.lexists(workspace.root / part.path) else ""
            is_whole = part.add(text, {}) == text
        except HardwonError as error:
            yield Check(host.name, "fault", str(error.at(part.path)), f"Mend that file. {init}")
            continue
        if is_whole:
            yield Check(host.name, "ok", f"the {what} is wired in {part.path}")
        elif text and part.remove(text, {}) != text:
            yield Check(host.name, "fault", f"the {what} in {part.path} is incomplete or out of date", init)
        elif is_expected:
            yield Check(host.name, "fault", f"the {what} {_NOT_WIRED} {part.path}", init)
        else:
            yield Check(host.name, "ok", f"the {what} is not in {part.path}, and may come from a plugin")


def _hook_errors(workspace: Workspace) -> Iterator[Check]:
    """The hook stays silent when it fails, so its log is the only sign. The log is shared by all repositories."""
    since = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - DAY))
    recent = [each for each in read_records(state_home() / LOG, workspace.reporter) if str(each.get("ts")) >= since]
    if recent:
        message = (
            f"the hook logged {plural(len(recent), 'problem')} in the last day, lastly: {recent[-1].get('message')}"
        )
        yield Check("agents", "note", message, f"The rest are in {state_home() / LOG}.")


def _ago(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"
