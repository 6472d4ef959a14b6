"""From evidence to an outcome: by the cited code, then by inbound links, then by duplicates."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from hardwon.capture import DuplicatePair
from hardwon.documents.slug import kebab
from hardwon.upkeep.drift.scanner import DriftScanner, ScanResult
from hardwon.upkeep.drift.usage import DriftFinding
from hardwon.upkeep.refresh.assess.summary import LessonSummary
from hardwon.upkeep.refresh.inbound import InboundLink
from hardwon.upkeep.refresh.results import Assessment, Confidence, LessonEvidence, short_list
from hardwon.upkeep.refresh.sentences import disagreement
from hardwon.workspace.text import plural, shorten

_DOUBTFUL_SHARE = 1 / 3  # a solution is in doubt once this share of what it cites is gone
_OBSOLETE_SHARE = 0.6  # and probably wrong from this share
_DOUBTFUL_COUNT = 3  # this many removed references put it in doubt, whatever their share


class OutcomeClassifier:
    """Chooses a lesson's outcome from what happened to the code that it cites."""

    def __init__(self, scanner: DriftScanner) -> None:
        self.scanner = scanner
        self._lesson_folders = tuple(f"{folder}/" for folder in scanner.folders)

    @cached_property
    def _code_names(self) -> set[str]:
        """The names of the code's files and folders, without extensions, spelled as a lesson's module is."""
        code = filter(self._is_code, self.scanner.tree.files | self.scanner.tree.folders)
        return set(map(kebab, {posixpath.basename(path).partition(".")[0] for path in code}))

    def classify(self, assessment: Assessment, lesson: LessonSummary, scan: ScanResult) -> None:
        """Set the outcome that the code calls for. Duplicates and inbound links are weighed later."""
        removed = self._removed_code(scan.findings)
        reworked = next((each for each in assessment.evidence if each.kind == "reworked"), None)
        if removed and self._area_is_gone(lesson, scan, removed):
            self._delete_or_replace(assessment, lesson, scan, removed)
        elif (share := self._removed_share(lesson, scan, removed)) >= _DOUBTFUL_SHARE:
            names = short_list([finding.drift.reference for finding in _in_solution(removed) or removed])
            question = "Does the solution still hold without it, or how is the problem solved now?"
            confidence: Confidence = "medium" if share >= _OBSOLETE_SHARE else "low"
            assessment.conclude("replace", confidence, f"It relies on {names}, now gone.", question)
        elif reworked:
            question = f"Does {reworked.was} still solve the problem in the way that the lesson says?"
            assessment.conclude("replace", "low", f"The solution's code in {reworked.was} was reworked.", question)
        else:
            self._update_or_keep(assessment, scan)

    def _is_code(self, path: str) -> bool:
        """Skills and prompts are a repository's code too; its lessons and its other docs are not."""
        is_doc = path.lower().endswith(".md") and ("/" not in path or path.startswith(("docs/", "doc/", "todos/")))
        return not is_doc and not f"{path}/".startswith(self._lesson_folders)

    def _removed_code(self, findings: list[DriftFinding]) -> list[DriftFinding]:
        """The findings for code that was removed and not moved, one for each file or symbol."""
        chosen: dict[tuple[str, str], DriftFinding] = {}
        for each in findings:
            drift = each.drift
            if drift.kind != "commit" and drift.was and not drift.moved_to and self._is_code(drift.was):
                key = drift.was, drift.reference if drift.kind == "symbol" else ""
                if key not in chosen or _in_solution([each]):
                    chosen[key] = each
        return list(chosen.values())

    def _existing_files(self, scan: ScanResult) -> dict[str, str]:
        """The cited code files that still exist, moved or not."""
        moved = {e.drift.reference: e.drift.moved_to or "" for e in scan.findings if e.drift.kind != "commit"}
        valid = {text: path for text, path in scan.paths.items() if path in self.scanner.tree.files}
        return {text: path for text, path in (valid | moved).items() if path and self._is_code(path)}

    def _removed_share(self, lesson: LessonSummary, scan: ScanResult, removed: list[DriftFinding]) -> float:
        """The removed share of what the solution cites or, failing that, of what the whole lesson cites."""
        existing = self._existing_files(scan) | {name: name for name in scan.symbols}
        in_solution = {path for text, path in existing.items() if text in lesson.solution}
        if relied := _in_solution(removed):
            share = len(relied) / (len(relied) + len(in_solution))
            return max(share, _DOUBTFUL_SHARE) if len(relied) >= _DOUBTFUL_COUNT else share
        cited = [finding for finding in removed if set(finding.usages.values()) - {"problem", "example"}]
        share = len(cited) / (len(cited) + len(set(existing.values()))) if cited else 0
        return share if share >= _OBSOLETE_SHARE else 0

    def _area_is_gone(self, lesson: LessonSummary, scan: ScanResult, removed: list[DriftFinding]) -> bool:
        """Whether no cited file is left, no folder that held one, and nothing named after the lesson's module."""
        moves = self.scanner.moves
        paths = (finding.drift.was for finding in removed)
        folders = {path if path in moves.folder_files else posixpath.dirname(path) for path in paths}
        if self._existing_files(scan) or not all(folder in moves.folder_files for folder in folders):
            return False
        if any(kebab(module) in self._code_names for module in lesson.modules if kebab(module)):
            return False
        return not moves.follow(path for folder in folders for path in moves.folder_files[folder])

    def _delete_or_replace(
        self, assessment: Assessment, lesson: LessonSummary, scan: ScanResult, removed: list[DriftFinding]
    ) -> None:
        names = short_list([finding.drift.reference for finding in removed])
        if len(scan.symbols) > len(removed):
            reason = f"Part of the code that it is about has gone, with its folder: {names}."
            question = f"What still holds for {short_list(sorted(scan.symbols))}?"
            assessment.conclude("replace", "low", reason, question)
            return
        doubts = {
            "Does its guidance hold for other code too?": lesson.track == "knowledge",
            f"Does it still apply to {short_list(sorted(scan.symbols))}?": bool(scan.symbols),
            "Is the removal meant? It is not committed yet.": not all(finding.drift.commit for finding in removed),
            "Did the code move? Some history is missing here.": not self.scanner.history.complete,
            "Was that code what the lesson is about? It names it only in passing.": not any(
                {"solution", "listed"} & set(finding.usages.values()) for finding in removed
            ),
        }
        questions = [question for question, applies in doubts.items() if applies]
        reason = f"All the code that it cites has gone, with its folder: {names}."
        assessment.conclude("delete", "medium" if questions else "high", reason, *questions)

    def _update_or_keep(self, assessment: Assessment, scan: ScanResult) -> None:
        moved, unfixable = [each for each in assessment.evidence if each.key and each.moved_to], assessment.unfixable
        questions = [_question(each) for each in unfixable]
        if moved or unfixable:
            phrases = [f"{plural(len(moved), 'reference')} moved"] if moved else []
            phrases += [f"{plural(len(unfixable), 'reference')} cannot be followed"] if unfixable else []
            confidence: Confidence = "high" if not unfixable else "medium" if moved else "low"
            assessment.conclude("update", confidence, f"The solution holds, but {' and '.join(phrases)}.", *questions)
        elif valid := len(set(scan.paths.values())) + len(scan.symbols):
            certainty: Confidence = "high" if self.scanner.history.complete else "medium"
            verb = "holds" if valid == 1 else "hold"
            assessment.conclude("keep", certainty, f"{plural(valid, 'reference')} to this repository still {verb}.")
        else:
            assessment.conclude(
                "keep", "medium", "It cites none of this repository's code, so nothing speaks against it."
            )


def weigh_inbound_links(assessment: Assessment, links: Sequence[InboundLink]) -> None:
    """Turn a Delete into a Replace if other text depends on the lesson, since it needs something to point to."""
    dependents = list(dict.fromkeys(f"{link.file}:{link.mention.line + 1}" for link in links if link.substantive))
    for place in dependents[:10]:
        assessment.evidence.append(LessonEvidence("inbound", f"{place} relies on it", reference=place))
    if dependents:
        reason = f"{assessment.reason} But it is relied on at {short_list(dependents)}."
        assessment.conclude("replace", "low", reason, "What should those places point to instead?")


def _in_solution(findings: list[DriftFinding]) -> list[DriftFinding]:
    return [finding for finding in findings if "solution" in finding.usages.values()]


def _question(evidence: LessonEvidence) -> str:
    if evidence.kind == "guard":
        return f"Which files should the guard on line {evidence.line} cover now?"
    return f"What has replaced {evidence.reference}, or can line {evidence.line} do without it?"


def overlap_key(pair: DuplicatePair, other: str) -> str:
    """Identifies this overlap in the kept file."""
    return f"{other} -> {'near-identical' if pair.identical else 'overlaps'}"


def mark_duplicates(
    pairs: Sequence[DuplicatePair],
    assessments: Mapping[str, Assessment],
    summaries: Mapping[str, LessonSummary],
    links: Mapping[str, list[InboundLink]],
) -> None:
    """Give Consolidate to each lesson that repeats a better one. None is merged into a lesson that is itself merged."""
    partners: defaultdict[str, dict[str, DuplicatePair]] = defaultdict(dict)
    for pair in pairs:
        partners[pair.first][pair.second] = partners[pair.second][pair.first] = pair

    def rank(path: str) -> tuple[bool, bool, int, int, str, int]:
        """A better lesson is active, free of drift, linked to, long and recent, in that order.

        Between near-identical lessons, links come last: a merge moves them, so after an interruption they could reverse
        the choice.
        """
        lesson, no_drift = summaries[path], not assessments[path].unfixable
        linkers = len({link.file for link in links[path]} - partners[path].keys())
        has_copy = any(pair.identical for pair in partners[path].values())
        return not lesson.retired, no_drift, 0 if has_copy else linkers, lesson.size, lesson.date, linkers

    ranks = {path: rank(path) for path in partners}
    staying: set[str] = set()
    for path in sorted(sorted(partners, key=lambda path: (len(path), path)), key=ranks.__getitem__, reverse=True):
        assessment = assessments[path]
        for other, pair in partners[path].items():
            message = f"overlaps {other}: duplicate score {pair.score:.2f}, {pair.shared:.0%} word for word"
            assessment.evidence.append(LessonEvidence("overlap", message, overlap_key(pair, other), other))
        into = next((other for other in partners[path] if other in staying), None)
        if into is None:
            staying.add(path)
            continue
        pair = partners[path][into]
        assessment.outcome, assessment.into = "consolidate", into
        conflict = disagreement(summaries[path].solution, summaries[into].solution) if pair.identical else None
        certain = pair.identical and not conflict
        assessment.confidence = "high" if certain else "medium" if pair.level == "high" else "low"
        why = _why_better(ranks[into], ranks[path])
        how = {"high": "is near-identical to", "medium": "overlaps heavily with", "low": "may repeat"}
        assessment.reason = f"It {how[assessment.confidence]} {into}{why}."
        assessment.questions = [] if pair.identical else ["Is it one problem, and is that the better lesson to keep?"]
        if conflict:
            ours, theirs = (shorten(each, 120) for each in conflict)
            assessment.questions = [f'It says "{ours}", and the other "{theirs}". Is it one problem, and which holds?']


def _why_better(better: tuple[object, ...], worse: tuple[object, ...]) -> str:
    linked = "has more links to it"
    reasons = ("is not marked stale", "has less drift", linked, "says more", "is newer", linked)
    return next((f", which {why}" for why, a, b in zip(reasons, better, worse, strict=True) if a != b), "")
