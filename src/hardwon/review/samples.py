"""Where a change adds a lesson's mistake (`repeated`), or takes out the code that a lesson quotes as its remedy."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis.code import KEYWORDS, extension_of, is_compound, is_name
from hardwon.analysis.definitions import is_source
from hardwon.analysis.file_kinds import is_test_file
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile, Edit
from hardwon.review.finding import ReviewFinding
from hardwon.review.shapes import VARIABLE, Code, Match, find, plain, trigrams_in
from hardwon.review.store import Sample, Store
from hardwon.review.undone import was_dropped

_TELLING = 0.6  # the share of a sample's telling trigrams that must be found
_WHOLE = 0.85  # the share of all its trigrams at which the sample itself is there
_FEW_TELLING = 6  # with fewer trigrams than this, the code around them must be there too
# How much the matched words must tell, where a name that is rare in the repository counts 1.
_ENOUGH_IF_WHOLE, _ENOUGH, _MORE_IF_UNMARKED = 1.3, 3.0, 1.0
_MAX_PLACES = 3  # for one lesson in one file


class _Place(NamedTuple):
    file: ChangedFile
    edit: Edit
    match: Match
    line: int
    score: float


def repeated(store: Store, change: Change) -> Iterator[ReviewFinding]:
    files = [file for file in change.files if is_source(file.path)]
    removing = _candidates(store, stored.MISTAKE, change.all_files, added=False)
    for number, adding in _candidates(store, stored.MISTAKE, files, added=True).items():
        sample = store.sample(number)
        lesson = store.lesson(sample.lesson)
        places = [place for file in adding for place in _places(store, sample, file, added=True)]
        places = [place for place in places if not _is_remedied(sample, place, lesson.remedies)]
        if not places:
            continue
        # Code that had the mistake already may be edited, or moved to another file.
        had = Counter(
            place.file
            for file in {*removing.get(number, ()), *(place.file for place in places)}
            for place in _places(store, sample, file, added=False)
        )
        moved = sum((had - Counter(place.file for place in places)).values())
        new = []
        for place in places:
            had[place.file] -= 1
            new += [place] if had[place.file] < 0 else []
        what = f"This is like the code that {sample.commit[:8]} removed" if sample.commit else "This repeats a mistake"
        shown: Counter[str] = Counter()
        for place in new[moved:]:
            shown[path := place.file.path] += 1
            if shown[path] <= _MAX_PLACES:
                yield lesson.finding("repeated", path, place.line, what, place.score, sample.commit)


def remedies_removed(store: Store, change: Change) -> Iterator[ReviewFinding]:
    files = [file for file in change.files if file.path and not is_test_file(file.path)]
    for number, removing in _candidates(store, stored.REMEDY, files, added=False).items():
        sample = store.sample(number)
        lesson = store.lesson(sample.lesson)
        telling = [token for index in sample.telling for token in plain(sample.shape[index : index + 3])]
        for file in removing if telling else ():
            for place in _places(store, sample, file, added=False):
                before = place.edit.before
                found = [place.match.trigrams[index] for index in sample.telling if index in place.match.trigrams]
                taken = [before.tokens[at] for at in sorted({*found, *(at + 2 for at in found)}) if before.changed[at]]
                homes = {file, *change.likely_homes(telling)}
                if (
                    (lesson.cites(file.old_path) or place.score >= 2 * _ENOUGH)
                    and sum(before.changed[at + 1] for at in found) * 2 >= len(sample.telling)
                    and not any(find(sample.shape, edit.after, sample.telling) for home in homes for edit in home.edits)
                    and was_dropped(taken, file, change)
                ):
                    yield lesson.finding("undone", file.path, place.line, "This takes out a lesson's fix", 0.5)


def _candidates(store: Store, kind: str, files: Sequence[ChangedFile], *, added: bool) -> dict[int, list[ChangedFile]]:
    """Each sample with the files whose edits have enough of its words, on the side that is asked for."""
    words = {
        file: {token for edit in file.edits for token in (edit.after if added else edit.before).positions}
        for file in files
        if (file.added_words if added else file.removed_words)
    }
    keys = defaultdict(list)
    for word, sample, weight in store.look_up(kind, {word for own in words.values() for word in own}):
        keys[word].append((sample, weight))
    found = defaultdict(list)
    for file, own in words.items():
        shares: dict[int, float] = defaultdict(float)
        for word in keys.keys() & own:
            for sample, weight in keys[word]:
                shares[sample] += weight
        for sample, share in shares.items():
            if share > 0.45:
                found[sample].append(file)
    return dict(sorted(found.items()))


def _places(store: Store, sample: Sample, file: ChangedFile, *, added: bool) -> Iterator[_Place]:
    """Where the sample stands on one side of a file's edits. On the new side, a changed line must be part of it."""
    if not _suits(sample, file):
        return
    everything = range(len(sample.shape) - 2)
    telling = sample.telling or everything
    for edit in file.edits:
        code = edit.after if added else edit.before
        for match in find(sample.shape, code, telling):
            whole, told = match.share(everything), _told(store, sample, match)
            enough = (_ENOUGH_IF_WHOLE if whole >= _WHOLE else _ENOUGH) + _MORE_IF_UNMARKED * (not sample.marked)
            least_whole = _WHOLE if not sample.telling else _TELLING if len(telling) < _FEW_TELLING else 0
            line = _changed_line(code, match, telling) or _changed_line(code, match, everything)
            if not added or (line and match.share(telling) >= _TELLING and whole >= least_whole and told >= enough):
                yield _Place(file, edit, match, line, told * whole if not added else whole + min(told, 10) / 10)


def _suits(sample: Sample, file: ChangedFile) -> bool:
    """Commands and SQL are also written inside other languages. What a fix removed is looked for in like files only."""
    path = file.path or file.old_path
    if sample.commit:
        return extension_of(path) == sample.extension and not is_test_file(path)
    return {sample.syntax, file.syntax} != {"python", "slash"}


def _changed_line(code: Code, match: Match, trigrams: Sequence[int]) -> int:
    starts = [match.trigrams[index] for index in trigrams if index in match.trigrams]
    return next((code.lines[at + step] for step in (1, 2, 0) for at in starts if code.changed[at + step]), 0)


def _told(store: Store, sample: Sample, match: Match) -> float:
    """How unlikely it is that other code has the matched tokens by chance."""
    receivers = {token for token, after in zip(sample.shape, sample.shape[1:], strict=False) if after == "."}
    total = 0.0
    for token in match.words:
        name = token.removeprefix(VARIABLE)
        if is_name(name) and len(name) > 1:
            is_incidental = token != name and token not in receivers and not is_compound(name)
            total += max(store.rarity(name), 0.4) * (0.2 if is_incidental else 1)
        elif name in KEYWORDS or name[0].isdigit() or name[-1] in "=|&?":
            total += 0.2
    return total


def _is_remedied(sample: Sample, place: _Place, remedies: Sequence[list[str]]) -> bool:
    """Whether the code there is more like one of the lesson's remedies than like its mistake."""
    if sample.telling and place.match.share(sample.telling) == 1 and len(sample.telling) >= _FEW_TELLING:
        return False
    after, mistake = place.edit.after, plain(sample.shape)
    first, last = min(place.match.trigrams.values()), max(place.match.trigrams.values())
    for remedy in remedies:
        shape = [VARIABLE + token if VARIABLE + token in sample.shape else token for token in remedy]
        own = set(range(len(shape) - 2)) - trigrams_in(shape, [mistake])
        nearby = after.tokens[max(first - len(remedy), 0) : last + len(remedy) + 3]
        if own and len(own) < len(shape) - 2 and len(own & trigrams_in(shape, [nearby])) >= _TELLING * len(own):
            return True
    return False
