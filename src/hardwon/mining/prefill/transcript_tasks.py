"""Dividing a transcript into tasks, and choosing the one that is most worth a lesson.

A task's problem is what the user asked about, and its solution is the edits that stayed. A command that failed on the
way counts only if it shows that problem: most are stumbles, such as a wrong folder or a missing module.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from hardwon.analysis.conversation import Action, CommandRun, Event, FileEdit, Message
from hardwon.analysis.episodes import Episode, Step, Tracker
from hardwon.analysis.failures import cause_of, describes_problem, errors_in_prose, reports_passing_tests
from hardwon.analysis.shell import covers, parse_command, script_writes_files
from hardwon.mining.prefill.prose import without_chatter
from hardwon.mining.prefill.transcript_edits import is_source, lasting

_MAX_ACTIONS = 400  # of a turn
_MAX_PASSED_OUTPUT = 500
_MAX_ATTEMPTS = 12
_MAX_REPLIES = 8
_MAX_DISCUSSION = 8  # turns before the first edit, in which the problem may have been stated
_FEW_WORDS = 20  # characters
_SHORT_REQUEST = 60  # "yes, go ahead" refers to what was said before
_LONG_REQUEST = 200  # it speaks for itself
_FOLLOW_UP = (
    r"(?i)\b(?:still|instead|continue|try again|same (?:error|problem)|revert|undo"
    r"|(?:did|does)(?:n't| not) (?:work|help))\b"
)
# A short request that points at what the agent has just said: "fix both", "do 2 and 3".
_POINTER = r"(?i)\b(?:it|this|that|both|them|these|those|all|\d\d?|yes|ok|go ahead)\b"
_ASKS_FOR_FIX = r"(?i)\b(?:fix\w*|bugs?|problems?|issues?|regression)\b"
_TEST_RUN = r"(?i)\b(?:\w*tests?|jest|[rm]?spec|tox|nox|phpunit)\b"


@dataclass
class _Turn:
    request: str
    follows: str = ""  # the agent's last message before it
    finding: str = ""  # the last message before its first edit in which the agent says what is wrong
    actions: list[Action] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    commits: list[str] = field(default_factory=list)  # their subjects


@dataclass
class Task:
    request: str
    edits: list[FileEdit]  # those that stayed
    replies: list[str]  # the agent's latest messages
    subject: str = ""  # of the commit that it ended in
    referred_to: str = ""  # the agent's message that the request only points at
    finding: str = ""  # what the agent found to be wrong, before it began to edit
    failure: CommandRun | None = None  # the command that showed the problem
    attempts: list[tuple[list[Action], CommandRun]] = field(default_factory=list)  # each with the failure that followed
    commands: list[CommandRun] = field(default_factory=list)  # those that were part of the fix
    proof: CommandRun | None = None  # passed after the last change
    still_fails: bool = False  # `failure` came again after the last change

    @property
    def is_solved(self) -> bool:
        return bool(self.edits or self.commands) and not self.still_fails


def best_task(events: Iterable[Event], path_of: Callable[[str], str]) -> Task | None:
    """`path_of` gives a file's path from the root, or nothing for one outside the repository."""
    groups = list(_grouped(_turns(events, path_of)))
    tasks = [
        _task(turns, [action for group in groups[number + 1 :] for turn in group for action in turn.actions])
        for number, turns in enumerate(groups)
    ]
    for before, task in zip(groups, tasks[1:], strict=False):
        if not any(turn.commits for turn in before):  # then its commit has that work too, and may be named after it
            task.subject = ""
    return max((task for task in tasks if task.edits or task.failure), key=_worth, default=None)


def _worth(task: Task) -> tuple[bool, int, bool, bool, int]:
    """Among equals the first is taken, since that is what the conversation was begun for."""
    strength, is_stated = min(_problem_strength(task.request), 2), bool(task.request) and not task.referred_to
    return any(map(is_source, task.edits)), strength, task.is_solved, is_stated, len(task.attempts)


def _problem_strength(request: str) -> int:
    """How surely a request is about a problem. A long one has such words somewhere, so only its start counts."""
    start = request[:600]
    if plan := re.search(r"(?m)^# .*", start[:100]):  # every plan speaks of problems, so its title decides
        return 2 if re.search(_ASKS_FOR_FIX, plan[0]) or describes_problem(plan[0]) else int(describes_problem(start))
    return bool(errors_in_prose(request)) + bool(re.search(_ASKS_FOR_FIX, start)) + describes_problem(start)


def _turns(events: Iterable[Event], path_of: Callable[[str], str]) -> list[_Turn]:
    turns = [_Turn("")]
    for event in events:
        turn = turns[-1]
        if isinstance(event, Message) and event.by_user:
            turns.append(_Turn(event.text, "".join(turn.replies[-1:])))
        elif isinstance(event, Message):
            turn.replies = [*turn.replies, event.text][-_MAX_REPLIES:]
            if not any(isinstance(each, FileEdit) for each in turn.actions) and _states_finding(event.text):
                turn.finding = event.text
        elif isinstance(event, FileEdit) and (path := path_of(event.path)):
            turn.actions.append(event._replace(path=path))
        elif isinstance(event, CommandRun) and (subject := _commit_subject(event)):
            turn.commits.append(subject)
        elif isinstance(event, CommandRun) and (run := _settled(event)):
            turn.actions.append(run)
        if len(turn.actions) > _MAX_ACTIONS:
            del turn.actions[_MAX_ACTIONS // 2]  # how it began and how it ended matter most
    return turns


def _states_finding(reply: str) -> bool:
    statement = without_chatter(reply[: _LONG_REQUEST * 5])
    return len(statement) > _SHORT_REQUEST and _problem_strength(statement) > 0


def _commit_subject(run: CommandRun) -> str:
    """As git reports it, `[main 1a2b3c4] Subject`, or where that is cut off, as it was given."""
    if "commit" not in run.line:
        return ""
    found = re.search(r"(?m)^\[\S+ (?:\(root-commit\) )?[0-9a-f]{7,}\] (.+)", run.output)
    given = re.search(r"""\bgit commit -a?m ["'](?:\$\(cat <<.*\n)?([^"\n]+?)(?:"|\n|'$)""", run.line)
    return found[1] if found else given[1] if given and run.result == "passed" else ""


def _settled(run: CommandRun) -> CommandRun | None:
    """A command that matters, with its result in its status and of a pass only the end of its output."""
    command = parse_command(run.line)
    if not (command.changes_files or script_writes_files(run.line)) and (
        not command.words or command.commits or command.words[0] == "hardwon"
    ):
        return None
    result = run.result
    is_unclear = result == "unfinished" or (result == "passed" and not run.surely_passed and not command.changes_files)
    output = run.output if result == "failed" else run.output[-_MAX_PASSED_OUTPUT:]
    return CommandRun(run.line, output, int(result == "failed"), finished=not is_unclear)


def _grouped(turns: Sequence[_Turn]) -> Iterator[list[_Turn]]:
    """A task is a discussion, the turn that first edits, and those after it that go on with the same work."""
    group: list[_Turn] = []
    for turn in turns:
        if any(lasting(each.actions) for each in group) and not _follows_up(turn):
            yield group
            group = []
        group.append(turn)
    yield group


def _follows_up(turn: _Turn) -> bool:
    if len(turn.request) <= _FEW_WORDS or re.search(_FOLLOW_UP, turn.request[:200]):
        return True
    edits = lasting(turn.actions)
    return bool(edits) and not any(map(is_source, edits)) and not _problem_strength(turn.request)  # "add tests for it"


def _task(turns: Sequence[_Turn], later: Sequence[Action]) -> Task:
    first_edit = next((number for number, turn in enumerate(turns) if lasting(turn.actions)), len(turns) - 1)
    asked = _asking_turn(turns[: first_edit + 1])
    actions = [action for turn in turns[asked:] for action in turn.actions]
    edits = lasting(actions, later)
    working = [turn for turn in turns if any(edit in turn.actions for edit in edits)] or turns[asked:]
    replies = [reply for turn in (*turns[asked:first_edit], *working) for reply in turn.replies]
    subject = next((subject for turn in turns[first_edit:] for subject in turn.commits if " " in subject), "")
    request = turns[asked].request
    is_pointer = len(request) <= _SHORT_REQUEST and re.search(_POINTER, request)
    task = Task(request, edits, replies[-_MAX_REPLIES:], subject, turns[asked].follows if is_pointer else "")
    if len(request) <= _LONG_REQUEST:
        task.finding = next((turn.finding for turn in reversed(turns[asked : first_edit + 1]) if turn.finding), "")
    fixes = [edit for edit in edits if is_source(edit)] or edits
    if episode := _problem_episode(actions, fixes, task.request):
        _add_episode(task, episode)
    last_fix = max((number for number, action in enumerate(actions) if action in fixes), default=-1)
    task.proof = _proof(actions[last_fix + 1 :], fixes, episode) if task.is_solved else None
    return task


def _asking_turn(turns: Sequence[_Turn]) -> int:
    """The last of these turns edits. If its request names no problem, one in the discussion before it may."""
    last, own = len(turns) - 1, turns[-1].request
    if len(own) > _LONG_REQUEST or (len(own) > _SHORT_REQUEST and _problem_strength(own) > 1):
        return last
    recent = range(max(last - _MAX_DISCUSSION, 0), last + 1)
    return max(recent, key=lambda at: _as_statement(turns[at].request))


def _as_statement(request: str) -> tuple[int, bool, int]:
    """How well it states a problem. To say what is wrong is better than to ask for a fix."""
    return _problem_strength(request), describes_problem(request[:600]), len(request)


def _problem_episode(actions: Sequence[Action], fixes: Sequence[FileEdit], request: str) -> Episode | None:
    """Of the commands that failed before the fix was begun, the one that shows the problem."""
    tracker, episodes = Tracker(ends=_tests_the_same), []
    for number, action in enumerate(actions):
        steps = [Step("changed", action=action)] if isinstance(action, FileEdit) else tracker.steps_of(action)
        episodes += [episode for step in steps if (episode := tracker.add(step._replace(time=number)))]
    still_open = dict.fromkeys(tuple(step.words) for step in tracker.open_steps if step.kind == "failed")
    episodes += filter(None, map(tracker.episode_of, still_open))
    begun = next((number for number, action in enumerate(actions) if action in fixes), len(actions))
    shown = [each for each in episodes if each.failures[0].time < begun and not _is_stumble(each, fixes, request)]
    return max(shown, key=lambda each: (bool(each.success), len(each.attempts)), default=None)


def _is_stumble(episode: Episode, fixes: Sequence[FileEdit], request: str) -> bool:
    failure = episode.failures[0]
    changes = [step.action for step in episode.steps if step.kind == "changed"]
    messages = (error.partition(": ")[2] for error in failure.error)
    if any(len(message) > _FEW_WORDS and message in request for message in messages):
        return False
    if not fixes:  # "the build is broken" points to the command; a full report has said itself what is wrong
        return bool(request) and (not _problem_strength(request) or len(request) > _LONG_REQUEST)
    if not any(change in fixes for change in changes):
        return True
    scripts = (posixpath.basename(each.path) for each in changes if isinstance(each, FileEdit) and each not in fixes)
    cause = cause_of("\n".join(failure.error), _run_of(failure).output)
    return cause != "failed checks" and (not episode.success or any(name in failure.text for name in scripts))


def _add_episode(task: Task, episode: Episode) -> None:
    attempts = [attempt for attempt in episode.attempts if attempt.changes][-_MAX_ATTEMPTS:]
    task.failure = _run_of(episode.failures[0])
    task.attempts = [(_actions(attempt.changes), _run_of(attempt.failure)) for attempt in attempts]
    if not episode.success:
        task.still_fails = not episode.last_changes and episode.failures[-1].has_error_of(episode.failures[0])
    elif not task.edits:
        success = _run_of(episode.success)
        task.commands = [each for each in _actions(episode.last_changes) if isinstance(each, CommandRun)]
        task.commands = task.commands or [success] * (success.line != task.failure.line)  # it was run another way


def _proof(after_fix: Sequence[Action], fixes: Sequence[FileEdit], episode: Episode | None) -> CommandRun | None:
    """The command that showed the problem, passing. Without one, the last run of tests, if it passed."""
    runs = _runs_on_the_fix(after_fix, fixes)
    if episode:
        words = episode.failures[0].words
        runs = [run for run in runs if _tests_the_same(parse_command(run.line).words, words)]
    else:
        runs = [run for run in runs if _is_test_run(run)]
    return runs[-1] if runs and runs[-1].result == "passed" and _shows_the_end(runs[-1]) else None


def _runs_on_the_fix(after_fix: Sequence[Action], fixes: Sequence[FileEdit]) -> list[CommandRun]:
    """Not those made while it was stashed, nor those before the shell changed one of its files again."""
    runs: list[CommandRun] = []
    is_stashed = False
    for run in (each for each in after_fix if isinstance(each, CommandRun)):
        edits = script_writes_files(run.line) or parse_command(run.line).changes_files
        if verbs := re.findall(r"\bgit (?:-C \S+ )?stash\b ?(pop|apply|list|show|drop)?", run.line):
            is_stashed = is_stashed if verbs[-1] in ("list", "show", "drop") else not verbs[-1]
        elif edits and any(posixpath.basename(fix.path) in run.line for fix in fixes):
            runs = [run]
        elif not is_stashed:
            runs.append(run)
    return runs


def _shows_the_end(run: CommandRun) -> bool:
    """Behind a pipe, only the runner's own verdict counts. `head` and `grep` may have left the failures out."""
    if not parse_command(run.line).hides_status:
        return True
    if re.search(r"\| *(?:head|grep|rg)\b", run.line):
        return bool(re.search(r"(?m)\b[1-9]\d* passed\b.* in \d|^OK\b|^ *0 fail", run.output))
    return reports_passing_tests(run.output) or not re.search(_TEST_RUN, run.line)


def _is_test_run(run: CommandRun) -> bool:
    """A script that only prints, or a run that did not get as far as the tests, shows nothing either way."""
    if not re.search(_TEST_RUN, " ".join(parse_command(run.line).words[:3])):
        return False
    return cause_of("", run.output) == "failed checks" if run.status else reports_passing_tests(run.output)


def _actions(steps: Sequence[Step]) -> list[Action]:
    return [step.action for step in steps if step.action]


def _run_of(step: Step) -> CommandRun:
    assert isinstance(step.action, CommandRun)
    return step.action


def _tests_the_same(passed: Sequence[str], failed: Sequence[str]) -> bool:
    """Looser than the hook's `covers`: a draft names the command that passed, so a narrower run will do."""
    if covers(passed, failed) or covers(failed, passed):
        return True
    ours, theirs = (
        {word.partition("::")[0] for word in words[1:] if re.fullmatch(r"\S*[/.]\S*", word)}
        for words in (passed, failed)
    )
    return list(passed[:1]) == list(failed[:1]) and not ours.isdisjoint(theirs)
