"""From evidence to an outcome."""

import posixpath
from collections.abc import Sequence

from hardwon.documents.slug import kebab
from hardwon.upkeep.drift.cited import Lapse, Standing
from hardwon.upkeep.drift.survey import Survey
from hardwon.upkeep.refresh.facts import Facts
from hardwon.upkeep.refresh.inbound import Link
from hardwon.upkeep.refresh.results import Assessment, Confidence, Evidence, Outcome
from hardwon.workspace.text import plural

_MUCH = 1 / 3  # of what a solution names; less than this can go, and the solution still stand
_MOST = 0.6
_MANY = 3


def _settle(review: Assessment, outcome: Outcome, confidence: Confidence, reason: str, *questions: str) -> None:
    review.outcome, review.confidence, review.reason, review.questions = outcome, confidence, reason, [*questions]


def some(names: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and 3 more`."""
    return " and ".join(names) if len(names) < 3 else f"{names[0]}, {names[1]} and {len(names) - 2} more"


class Judge:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._lessons = tuple(f"{folder}/" for folder in survey.lessons.folders)
        self._names: set[str] | None = None

    def by_code(self, review: Assessment, facts: Facts, standing: Standing) -> None:
        """The outcome that the state of the code calls for, whatever other lessons say."""
        lost = self._lost(standing.lapses)
        reworked = next((each for each in review.evidence if each.kind == "reworked"), None)
        if lost and self._area_is_gone(facts, standing, lost):
            self._in_a_lost_area(review, facts, standing, lost)
        elif (share := self._share_lost(facts, standing, lost)) >= _MUCH:
            names = some([lapse.drift.reference for lapse in _relied_on(lost) or lost])
            question = "Does the solution still hold without it, or how is the problem solved now?"
            _settle(
                review, "replace", "medium" if share >= _MOST else "low", f"It relies on {names}, now gone.", question
            )
        elif reworked:
            question = f"Does {reworked.was} still solve the problem in the way that the lesson says?"
            _settle(review, "replace", "low", f"The solution's code in {reworked.was} was reworked.", question)
        else:
            self._update_or_keep(review, standing)

    def _is_code(self, path: str) -> bool:
        """Skills and prompts are a repository's code too; its lessons and its other docs are not."""
        is_doc = path.lower().endswith(".md") and ("/" not in path or path.startswith(("docs/", "doc/", "todos/")))
        return not is_doc and not f"{path}/".startswith(self._lessons)

    def _lost(self, lapses: list[Lapse]) -> list[Lapse]:
        """The code that has gone with no trace, each thing once however it is cited."""
        gone = (each for each in lapses if each.drift.kind != "commit" and each.drift.was and not each.drift.moved_to)
        things = {(e.drift.was, e.drift.kind == "symbol" and e.drift.reference): e for e in reversed([*gone])}
        relied = {(e.drift.was, e.drift.kind == "symbol" and e.drift.reference): e for e in _relied_on(lapses)}
        return [relied.get(key, each) for key, each in reversed(things.items()) if self._is_code(each.drift.was)]

    def _living(self, standing: Standing) -> dict[str, str]:
        """The files of code that it cites and that are still there, moved or not."""
        moved = {e.drift.reference: e.drift.moved_to or "" for e in standing.lapses if e.drift.kind != "commit"}
        held = {text: path for text, path in standing.paths.items() if path in self.survey.tree.files}
        return {text: path for text, path in (held | moved).items() if path and self._is_code(path)}

    def _share_lost(self, facts: Facts, standing: Standing, lost: list[Lapse]) -> float:
        living = self._living(standing) | {name: name for name in standing.symbols}
        in_solution = {path for text, path in living.items() if text in facts.solution}
        if relied := _relied_on(lost):
            share = len(relied) / (len(relied) + len(in_solution))
            return max(share, _MUCH) if len(relied) >= _MANY else share
        told = [lapse for lapse in lost if set(lapse.stances.values()) - {"past", "aside"}]
        share = len(told) / (len(told) + len(set(living.values()))) if told else 0
        return share if share >= _MOST else 0

    def _area_is_gone(self, facts: Facts, standing: Standing, lost: list[Lapse]) -> bool:
        """Nothing that it cites is left, nor a folder that held any of it, nor anything named as its module."""
        moves, tree = self.survey.moves, self.survey.tree
        homes = {e.drift.was if e.drift.was in moves.held else posixpath.dirname(e.drift.was) for e in lost}
        if self._living(standing) or not all(home in moves.held for home in homes):
            return False
        if self._names is None:
            code = (path for path in tree.files | tree.folders if self._is_code(path))
            self._names = {kebab(name) for name in {posixpath.basename(path).partition(".")[0] for path in code}}
        if any(kebab(module) in self._names for module in facts.modules if kebab(module)):
            return False
        return not moves.follow(path for home in homes for path in moves.held[home])

    def _in_a_lost_area(self, review: Assessment, facts: Facts, standing: Standing, lost: list[Lapse]) -> None:
        names = some([lapse.drift.reference for lapse in lost])
        if len(standing.symbols) > len(lost):
            reason = f"Part of the code that it is about has gone, with its folder: {names}."
            _settle(review, "replace", "low", reason, f"What still holds for {some(sorted(standing.symbols))}?")
            return
        doubts = {
            "Does its guidance hold for other code too?": facts.track == "knowledge",
            f"Does it still apply to {some(sorted(standing.symbols))}?": bool(standing.symbols),
            "Is the removal meant? It is not committed yet.": not all(lapse.drift.commit for lapse in lost),
            "Did the code move? Some history is missing here.": not self.survey.history.complete,
            "Was that code what the lesson is about? It names it only in passing.": not any(
                {"relied", "pointer"} & set(lapse.stances.values()) for lapse in lost
            ),
        }
        questions = [question for question, open_ in doubts.items() if open_]
        reason = f"All the code that it cites has gone, with its folder: {names}."
        _settle(review, "delete", "medium" if questions else "high", reason, *questions)

    def _update_or_keep(self, review: Assessment, standing: Standing) -> None:
        moved, stuck = [each for each in review.evidence if each.key and each.moved_to], review.stuck
        questions = [_question(each) for each in stuck]
        if moved or stuck:
            said = [f"{plural(len(moved), 'reference')} moved"] if moved else []
            said += [f"{plural(len(stuck), 'reference')} cannot be followed"] if stuck else []
            confidence: Confidence = "high" if not stuck else "medium" if moved else "low"
            _settle(review, "update", confidence, f"The solution holds, but {' and '.join(said)}.", *questions)
        elif held := len(set(standing.paths.values())) + len(standing.symbols):
            sure: Confidence = "high" if self.survey.history.complete else "medium"
            _settle(
                review,
                "keep",
                sure,
                f"{plural(held, 'reference')} to this repository still {'holds' if held == 1 else 'hold'}.",
            )
        else:
            _settle(review, "keep", "medium", "It cites none of this repository's code, so nothing speaks against it.")


def weigh_links(review: Assessment, links: Sequence[Link]) -> None:
    """A lesson that others lean on is not deleted: they need something to point to."""
    leaning = list(dict.fromkeys(f"{link.file}:{link.mention.line + 1}" for link in links if link.substantive))
    review.evidence += [Evidence("inbound", f"{place} relies on it", reference=place) for place in leaning[:10]]
    if leaning:
        reason = f"{review.reason} But it is relied on at {some(leaning)}."
        _settle(review, "replace", "low", reason, "What should those places point to instead?")


def _relied_on(lapses: list[Lapse]) -> list[Lapse]:
    return [lapse for lapse in lapses if "relied" in lapse.stances.values()]


def _question(evidence: Evidence) -> str:
    if evidence.kind == "guard":
        return f"Which files should the guard on line {evidence.line} cover now?"
    return f"What stands for {evidence.reference} now, or can line {evidence.line} do without it?"
