"""The wording of the nudge: an offer to capture a lesson, with what was observed on the way to the fix."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from hardwon.analysis import Episode, Step
from hardwon.workspace import shorten

_MAX_DEAD_ENDS = 2
_MAX_FILES = 4
_MAX_CHARACTERS = 700
_DEEP_PATH = r"(?<![\w/.-])(?:[\w.-]+/){3,}(?=[\w-]+\.\w)"  # the folders, which would crowd out what follows


class Phrases(NamedTuple):
    solved: str
    requested: str
    passed: str  # {count}
    committed: str  # {count}
    offer: str
    observed: str
    command: str
    error: str
    tried: str
    same_error: str
    last_change: str
    files: str
    commits: str


PHRASES = {
    "en": Phrases(
        solved="The user says that the problem is solved.",
        requested="The user asks to keep what was learned.",
        passed="A command passes now, after failing {count} times.",
        committed="This fix took {count} commits.",
        offer="If the fix is verified and was not obvious, the capture skill or `hardwon capture` keeps it as a "
        "lesson, in the user's language.",
        observed="Observed (redacted):",
        command="Command",
        error="Error",
        tried="Did not work",
        same_error="the same error",
        last_change="Last change",
        files="Files",
        commits="Commits",
    ),
    "zh": Phrases(
        solved="用户表示问题已经解决。",
        requested="用户希望记录这次的经验。",
        passed="一条命令失败 {count} 次后现已通过。",
        committed="这次修复用了 {count} 次提交。",
        offer="如果修复已经验证，而且并非显而易见，就值得记成一条经验：可以用 hardwon 的 capture 技能或 "
        "`hardwon capture` 来记录。经验用中文撰写。",
        observed="观察到的情况（已脱敏）：",
        command="命令",
        error="错误",
        tried="无效的尝试",
        same_error="同样的错误",
        last_change="最后的改动",
        files="文件",
        commits="提交",
    ),
    "ja": Phrases(
        solved="ユーザーによると、問題は解決しました。",
        requested="ユーザーは今回の学びの記録を求めています。",
        passed="コマンドは {count} 回失敗した後、成功しました。",
        committed="この修正には {count} 件のコミットを要しました。",
        offer="修正が検証済みで、自明でなかったなら、教訓として残す価値があります。hardwon の capture スキルか "
        "`hardwon capture` で記録できます。教訓は日本語で書きます。",
        observed="観測された内容（機密情報は伏せてあります）：",
        command="コマンド",
        error="エラー",
        tried="効果のなかった試み",
        same_error="同じエラー",
        last_change="最後の変更",
        files="ファイル",
        commits="コミット",
    ),
    "es": Phrases(
        solved="El usuario dice que el problema está resuelto.",
        requested="El usuario pide guardar lo aprendido.",
        passed="Un comando ya pasa, después de fallar {count} veces.",
        committed="Esta corrección necesitó {count} commits.",
        offer="Si la solución está verificada y no era obvia, merece una lección: la skill capture de hardwon, o "
        "`hardwon capture`, la registra. La lección se escribe en español.",
        observed="Observado (sin datos sensibles):",
        command="Comando",
        error="Error",
        tried="No funcionó",
        same_error="el mismo error",
        last_change="Último cambio",
        files="Archivos",
        commits="Commits",
    ),
}


def nudge(reason: str, phrases: Phrases, steps: Sequence[Step], commits: Sequence[str] = ()) -> str:
    facts = list(_facts(phrases, steps))
    if commits:
        facts.append(f"{phrases.commits}: {'; '.join(commits)}")
    opening = f"hardwon: {reason} {phrases.offer}"
    if not facts:
        return opening
    opening += f"\n{phrases.observed}"
    room = _MAX_CHARACTERS - len(opening) - 3 * len(facts)
    width = next(width for width in range(300, 0, -10) if sum(min(len(fact), width) for fact in facts) <= room)
    return opening + "".join(f"\n- {shorten(fact, width)}" for fact in facts)


def _facts(phrases: Phrases, steps: Sequence[Step]) -> Iterator[str]:
    failures = [step for step in steps if step.kind == "failed"]
    if failures:
        commands = [tuple(step.words) for step in failures]
        main = max(reversed(commands), key=commands.count)
        first = failures[commands.index(main)]
        yield f"{phrases.command}: `{first.text}`"
        if first.error:
            yield re.sub(_DEEP_PATH, "", f"{phrases.error}: {' | '.join(first.error[:2])}")
        since = steps[steps.index(first) :]
        until_pass = takewhile(lambda step: step.kind != "passed" or step.words != first.words, since)
        yield from (re.sub(_DEEP_PATH, "", fact) for fact in _attempts(phrases, Episode(list(until_pass))))
    if files := list(dict.fromkeys(file for step in reversed(steps) for file in step.files)):
        yield f"{phrases.files}: {', '.join(sorted(files[:_MAX_FILES]))}"


def _attempts(phrases: Phrases, episode: Episode) -> Iterator[str]:
    dead_ends = []
    for changes, failure in episode.attempts:
        if changes:
            result = phrases.same_error if failure.has_error_of(episode.failures[0]) else "".join(failure.error[:1])
            dead_ends.append(f"{phrases.tried}: {_described(changes, 1)} → {result}")
    dead_ends = list(dict.fromkeys(dead_ends))
    yield from dead_ends[:1] + dead_ends[1:][1 - _MAX_DEAD_ENDS :]  # the first and the latest
    if episode.last_changes:
        yield f"{phrases.last_change}: {_described(episode.last_changes, 2)}"


def _described(changes: Sequence[Step], most: int) -> str:
    """The latest changes. A line such as `}` is not worth quoting."""
    quotes = (f"`{shorten(step.text, 50)}`" if re.search(r"\w\w", step.text) else "" for step in changes)
    each = (" ".join([*step.files[:3], quote]).strip() for step, quote in zip(changes, quotes, strict=True))
    return ", ".join(list(dict.fromkeys(each))[-most:])
