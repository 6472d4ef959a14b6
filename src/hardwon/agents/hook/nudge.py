"""The offer to capture a lesson, with what was observed on the way to the fix."""

from collections.abc import Iterator, Sequence

from hardwon.agents.hook.journal import Step, is_same_error
from hardwon.agents.hook.languages import Phrases
from hardwon.agents.hook.message import MOST_CHARACTERS
from hardwon.workspace import shorten

_DEAD_ENDS = 4


def nudge(reason: str, phrases: Phrases, steps: Sequence[Step], commits: Sequence[str] = ()) -> str:
    facts = list(_facts(phrases, steps))
    if commits:
        facts.append(f"{phrases.commits}: {'; '.join(commits)}")
    opening = f"hardwon: {reason} {phrases.offer}"
    if not facts:
        return opening
    opening += f"\n{phrases.observed}"
    room = MOST_CHARACTERS - len(opening) - 3 * len(facts)
    width = next(width for width in range(600, 0, -10) if sum(min(len(fact), width) for fact in facts) <= room)
    return opening + "".join(f"\n- {shorten(fact, width)}" for fact in facts)


def _facts(phrases: Phrases, steps: Sequence[Step]) -> Iterator[str]:
    failures = [step for step in steps if step.kind == "failed"]
    if failures:
        commands = [tuple(step.words) for step in failures]
        main = max(reversed(commands), key=commands.count)
        first = failures[commands.index(main)]
        yield f"{phrases.command}: `{first.text}`"
        if first.error:
            yield f"{phrases.error}: {' | '.join(first.error)}"
        yield from _attempts(phrases, first, steps[steps.index(first) :])
    if files := list(dict.fromkeys(file for step in reversed(steps) for file in step.files)):
        yield f"{phrases.files}: {', '.join(sorted(files[:12]))}"


def _attempts(phrases: Phrases, first: Step, steps: Sequence[Step]) -> Iterator[str]:
    dead_ends: list[str] = []
    changes: list[Step] = []
    for step in steps[1:]:
        if step.kind == "changed":
            changes.append(step)
        elif step.kind == "passed" and step.words == first.words:
            break
        elif step.kind == "failed" and (changes or not is_same_error(first, step)):
            result = phrases.same_error if is_same_error(first, step) else "".join(step.error[:1])
            dead_ends.append(f"{phrases.tried}: {_described(changes) or f'`{step.text}`'} → {result}")
            changes = []
    dead_ends = list(dict.fromkeys(dead_ends))
    yield from dead_ends[:1] + dead_ends[1:][1 - _DEAD_ENDS :]
    if changes:
        yield f"{phrases.last_change}: {_described(changes)}"


def _described(changes: Sequence[Step]) -> str:
    each = (" ".join([*step.files[:3], f"`{step.text}`" if step.text else ""]).strip() for step in changes)
    return ", ".join(list(dict.fromkeys(each))[-3:])
