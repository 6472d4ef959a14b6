"""From evidence to an outcome: by the cited code, then by inbound links, then by duplicates."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from hardwon.capture import DuplicatePair
from hardwon.documents.slug import kebab
from hardwon.upkeep.drift.findings import DriftFinding, ScanResult
from hardwon.upkeep.drift.scanner import DriftScanner
from hardwon.upkeep.refresh.assess.summary import LessonSummary
from hardwon.upkeep.refresh.inbound import InboundLink
from hardwon.upkeep.refresh.results import Assessment, Confidence, LessonEvidence, short_list
from hardwon.upkeep.refresh.sentences import disagreement
from hardwon.workspace.text import plural, shorten

_DOUBTFUL_SHARE = 1 / 3  # a solution is in doubt once this share of what it cites is gone
_OBSOLETE_SHARE = 0.6  # and probably wrong from this share
_LONG_SOLUTION = 100  # words; such a solution says more than any one reference in it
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
        reworked = next((each for each in scan.findings if each.drift.kind == "reworked"), None)
        reported = [each.message for each in assessment.evidence if each.kind == "feedback"]
        if removed and self._area_is_gone(lesson, scan, removed):
            self._delete_or_replace(assessment, lesson, scan, removed)
        elif reworked and reworked.is_undone:
            question = "Was the fix undone on purpose, or has the problem come back?"
            reason = f"Its fix in {reworked.drift.was} was undone."
            assessment.conclude("replace", "medium" if reworked.is_quoted else "low", reason, question)
            assessment.is_outdated = reworked.is_quoted
        elif (share := self._removed_share(lesson, scan, removed)) >= _DOUBTFUL_SHARE:
            relied = _in_solution(removed) or removed
            names = short_list([finding.drift.reference for finding in relied])
            question = "Does the solution still hold without it, or how is the problem solved now?"
            is_clear = any(each.is_central and each.is_exact for each in relied) and not scan.intact_lines
            is_passing = len(relied) == 1 and len(lesson.solution.split()) > _LONG_SOLUTION
            assessment.is_outdated = is_clear and not is_passing and share >= _OBSOLETE_SHARE
            confidence: Confidence = "medium" if assessment.is_outdated else "low"
            assessment.conclude("replace", confidence, f"It relies on {names}, now gone.", question)
        elif reworked and reworked.is_central:
            reason = f"The solution's code in {reworked.drift.was} was reworked."
            assessment.conclude("replace", "low", reason, _rework_question(reworked.path_today))
        elif reported:
            assessment.conclude("replace", "low", f"It was {reported[-1].rstrip('.')}.", "What should it say instead?")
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
            if (
                drift.kind not in ("commit", "reworked")
                and drift.was
                and not drift.moved_to
                and self._is_code(drift.was)
            ):
                key = drift.was, drift.reference if drift.kind == "symbol" else ""
                if key not in chosen or _in_solution([each]):
                    chosen[key] = each
        return list(chosen.values())

    def _existing_files(self, scan: ScanResult) -> dict[str, str]:
        """The cited code files that still exist, moved or not."""
        moved = {e.drift.reference: e.drift.moved_to or "" for e in scan.findings if e.drift.kind in ("path", "link")}
        files = self.scanner.tree.files
        return {text: path for text, path in (scan.paths | moved).items() if path in files and self._is_code(path)}

    def _removed_share(self, lesson: LessonSummary, scan: ScanResult, removed: list[DriftFinding]) -> float:
        """The removed share of what the solution cites or, failing that, of what the whole lesson cites.

        A constant, a field or a test's helper is a detail, and counts only with several others. What moved counts
        just as it will once it is repointed, so that a second refresh comes to the same outcome.
        """
        if len(removed) < _DOUBTFUL_COUNT:
            removed = [each for each in removed if each.is_central]
        if not removed:
            return 0
        moved = {e.drift.reference: e.drift.moved_to or "" for e in scan.findings if e.drift.kind != "commit"}
        cited = scan.paths | moved | {name: name for name in (*scan.symbols, *scan.ambiguous)}
        existing = {text: path for text, path in cited.items() if path and self._is_code(path)}
        in_solution = {path for text, path in existing.items() if text in lesson.solution}
        if relied := _in_solution(removed):
            share = len(relied) / (len(relied) + len(in_solution))
            return max(share, _DOUBTFUL_SHARE) if len(relied) >= _DOUBTFUL_COUNT else share
        current = [finding for finding in removed if set(finding.usages) - {"problem"}]
        share = len(current) / (len(current) + len(set(existing.values()))) if current else 0
        return share if share >= _OBSOLETE_SHARE else 0

    def _area_is_gone(self, lesson: LessonSummary, scan: ScanResult, removed: list[DriftFinding]) -> bool:
        """Whether no cited file is left, no folder that held one, and nothing named after the lesson's module."""
        if self._existing_files(scan) or scan.intact_lines or not all(finding.folder_is_gone for finding in removed):
            return False
        is_central = any(finding.is_central for finding in removed)
        return is_central and not any(kebab(module) in self._code_names for module in lesson.modules if kebab(module))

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
                {"solution", "listed"} & set(finding.usages) for finding in removed
            ),
        }
        questions = [question for question, applies in doubts.items() if applies]
        reason = f"All the code that it cites has gone, with its folder: {names}."
        assessment.conclude("delete", "medium" if questions else "high", reason, *questions)
        assessment.is_outdated = True

    def _update_or_keep(self, assessment: Assessment, scan: ScanResult) -> None:
        """Say what was checked, which is never that the advice is right."""
        moved, unfixable = assessment.fixable, assessment.unfixable
        if moved or unfixable:
            others = [each for each in unfixable if each.kind != "reworked"]
            phrases = ["part of its fix has changed"] if len(others) < len(unfixable) else []
            phrases += [f"{plural(len(moved), 'reference')} moved"] if moved else []
            phrases += [f"{plural(len(others), 'reference')} cannot be followed for certain"] if others else []
            confidence: Confidence = "high" if not unfixable else "medium" if moved else "low"
            reason = f"{'; '.join(phrases)}."
            assessment.conclude("update", confidence, reason[0].upper() + reason[1:], *map(_question, unfixable))
            return
        valid = len(set(scan.paths.values())) + len(scan.symbols)
        checked = [f"{plural(valid, 'thing')} that it cites"] if valid else []
        checked += [f"{plural(scan.intact_lines, 'line')} of its fix"] if scan.intact_lines else []
        if not checked:
            assessment.conclude("keep", "medium", "It cites none of this repository's code, so nothing was checked.")
            return
        is_sure = self.scanner.history.complete and not scan.code_was_edited
        since = " That code has been edited since, and the advice was not checked." if scan.code_was_edited else ""
        reason = f"The repository still has {' and '.join(checked)}.{since}"
        assessment.conclude("keep", "high" if is_sure else "medium", reason)


def weigh_inbound_links(assessment: Assessment, links: Sequence[InboundLink]) -> None:
    """Turn a Delete into a Replace if other text depends on the lesson, since it needs something to point to."""
    dependents = list(dict.fromkeys(f"{link.file}:{link.mention.line + 1}" for link in links if link.substantive))
    for place in dependents[:10]:
        assessment.evidence.append(LessonEvidence("inbound", f"{place} relies on it", reference=place))
    if dependents:
        reason = f"{assessment.reason} But it is relied on at {short_list(dependents)}."
        assessment.conclude("replace", "low", reason, "What should those places point to instead?")
        assessment.is_outdated = False  # what others still cite may hold beyond the code that it came from


def _in_solution(findings: list[DriftFinding]) -> list[DriftFinding]:
    return [finding for finding in findings if "solution" in finding.usages]


def _question(evidence: LessonEvidence) -> str:
    if evidence.kind == "guard":
        return f"Which files should the guard on line {evidence.line} cover now?"
    if evidence.kind == "reworked":
        return _rework_question(evidence.path_today)
    if evidence.doubt:
        return f"Is line {evidence.line} still true with {evidence.moved_to} in place of {evidence.reference}?"
    return f"What has replaced {evidence.reference}, or can line {evidence.line} do without it?"


def _rework_question(path: str) -> str:
    return f"Does the code still solve the problem in the way that the lesson says? It was in {path}."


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
