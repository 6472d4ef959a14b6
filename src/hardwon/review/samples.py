"""Where a change adds a lesson's mistake (`repeated`), or takes out the code that a lesson quotes as its remedy."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

from hardwon.analysis.code import KEYWORDS, code_tokens, extension_of, is_compound, is_name
from hardwon.analysis.definitions import is_source
from hardwon.analysis.file_kinds import is_test_file
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile, Edit
from hardwon.review.finding import ReviewFinding
from hardwon.review.shapes import VARIABLE, Code, Match, find, patterns_in, plain, trigrams_in
from hardwon.review.statements import find_statement
from hardwon.review.store import Sample, Store
from hardwon.review.undone import was_dropped
from hardwon.workspace.errors import HardwonError

_MOST, _NEARLY_ALL = 0.6, 0.85  # shares of a sample's trigrams
_ABOUT_HALF = 0.45  # of a sample's keys
_FEW_TELLING = 6  # with fewer telling trigrams than this, the code around them must be there too
# Evidence is how unlikely other code is to match by chance. A name that is rare in the repository gives 1.
_WEAK, _FAIR, _STRONG = 1.0, 2.0, 4.0
_RARE = 0.7
_MAX_PLACES = 3  # for one lesson in one file
IDIOM_PLACES = 2  # code that already stands in this many places is an idiom; a marked mistake needs one more
_GREP_SECONDS, _GREP_FILES, _GREP_BYTES = 2, 200, 200_000
_SHOWN_AS_WRONG = "A lesson shows code like this as wrong"


class _Place(NamedTuple):
    file: ChangedFile
    edit: Edit
    match: Match
    line: int  # the first changed one, or 0


def repeated(store: Store, change: Change, base: str) -> Iterator[ReviewFinding]:
    files = [file for file in change.files if is_source(file.path)]
    removing = cache(lambda: _candidates(store, stored.MISTAKE, change.all_files, added=False))
    for number, adding in _candidates(store, stored.MISTAKE, files, added=True).items():
        sample = store.sample(number)
        lesson = store.lesson(sample.lesson)
        places = [place for file in adding for place in _places(sample, file, added=True)]
        places = [
            each
            for each in places
            if _is_mistake(store, sample, each) and not _is_remedied(store, sample, each, lesson.remedies)
        ]
        places = _new(sample, places, removing().get(number, ())) if places else []
        alike = {_likeness(each): each for each in places}
        idioms = {key for key, each in alike.items() if _is_idiom(store, sample, each, change, base)}
        places = [each for each in places if _likeness(each) not in idioms]
        why = f"The fix {sample.commit[:8]} removed code like this" if sample.commit else _SHOWN_AS_WRONG
        shown: Counter[str] = Counter()
        for file, _, match, line in places:
            shown[file.path] += 1
            if shown[file.path] <= _MAX_PLACES:
                score = match.share(sample.trigrams) + min(_evidence(store, sample, match), 10) / 10
                yield lesson.finding("repeated", file.path, line, why, score, sample.commit, plain(sample.shape))


def remedies_removed(store: Store, change: Change) -> Iterator[ReviewFinding]:
    files = [file for file in change.files if file.path and not is_test_file(file.path)]
    for number, removing in _candidates(store, stored.REMEDY, files, added=False).items():
        sample = store.sample(number)
        lesson = store.lesson(sample.lesson)
        for place in (place for file in removing for place in _places(sample, file, added=False)):
            evidence = _evidence(store, sample, place.match)
            is_same_code = evidence >= (
                _WEAK if lesson.cites(place.file.old_path) else _FAIR if sample.marked else _STRONG
            )
            if is_same_code and place.match.share(sample.trigrams) >= _MOST and _is_taken_out(sample, place, change):
                why = "This takes out the code that a lesson gives as its fix"
                yield lesson.finding("undone", place.file.path, place.line, why, 0.5, code=plain(sample.shape))


def _candidates(store: Store, kind: str, files: Sequence[ChangedFile], *, added: bool) -> dict[int, list[ChangedFile]]:
    """Each sample with the files whose edits have about half of its keys, on the side that is asked for."""
    found = defaultdict(list)
    for file in files:
        side = [(edit.after if added else edit.before).tokens for edit in file.edits]
        words, patterns = set().union(*side), set().union(*map(patterns_in, side))
        # A pattern that many files have leads nowhere.
        patterns -= {pattern for pattern, _, _ in store.look_up(stored.COMMON, patterns)}
        for sample in store.targets_of(kind, words | patterns, _ABOUT_HALF):
            found[sample].append(file)
    return dict(sorted(found.items()))


def _places(sample: Sample, file: ChangedFile, *, added: bool) -> Iterator[_Place]:
    """Where the sample, or something like it, stands on one side of a file's edits."""
    telling = sample.telling or sample.trigrams
    for edit in file.edits if _suits(sample, file) else ():
        code = edit.after if added else edit.before
        whole = list(find_statement(sample.shape, code, sample.cures)) if sample.cures is not None else []
        taken = {at for match in whole for at in match.trigrams.values()}
        partly = (match for match in find(sample.shape, code, telling) if taken.isdisjoint(match.trigrams.values()))
        for match in (*whole, *partly):
            line = _changed_line(code, match, telling) or _changed_line(code, match, sample.trigrams)
            yield _Place(file, edit, match, line)


def _suits(sample: Sample, file: ChangedFile) -> bool:
    """Commands and SQL are also written inside other languages. What a fix removed is looked for in like files only."""
    path = file.path or file.old_path
    if sample.commit:
        return extension_of(path) == sample.extension and not is_test_file(path)
    return {sample.syntax, file.syntax} != {"python", "slash"}


def _changed_line(code: Code, match: Match, trigrams: Sequence[int]) -> int:
    starts = [match.trigrams[index] for index in trigrams if index in match.trigrams]
    return next((code.lines[at + step] for step in (1, 2, 0) for at in starts if code.changed[at + step]), 0)


def _evidence(store: Store, sample: Sample, match: Match) -> float:
    receivers = _receivers(sample)
    total = min(len(match.trigrams) / 12, 1)
    for token in match.words:
        name = token.removeprefix(VARIABLE)
        if is_name(name) and len(name) > 1:
            is_incidental = token != name and token not in receivers and not is_compound(name)
            total += store.rarity(name) * (0.2 if is_incidental else 1)
        elif name in KEYWORDS or name[0].isalnum() or name[-1] in "=|&?":
            total += 0.2
    return total


def _receivers(sample: Sample) -> set[str]:
    return {token for token, after in pairwise(sample.shape) if after == "."}


def _is_mistake(store: Store, sample: Sample, place: _Place) -> bool:
    """The less a match tells, the more complete it must be."""
    match, evidence = place.match, _evidence(store, sample, place.match)
    whole, telling = match.share(sample.trigrams), match.share(sample.telling or sample.trigrams)
    if not place.line or (not sample.telling and whole < _NEARLY_ALL):
        return False
    # A test does on purpose much that the product must not.
    is_about_tests = any("test" in word for word in store.lesson(sample.lesson).subject)
    if place.file.is_test(place.line) and not (is_about_tests or (sample.marked and whole == 1)):
        return False
    if evidence >= _STRONG + (not sample.marked) and (len(sample.telling) >= _FEW_TELLING or whole >= _NEARLY_ALL):
        return telling >= _MOST
    names = {name: store.rarity(name) for name in sample.shape if is_name(name)}
    found = [rarity for name, rarity in names.items() if name in match.words]
    return (
        telling >= _NEARLY_ALL
        and whole >= _MOST
        and sum(found) >= _MOST * sum(names.values())
        and (max(found, default=0) > _RARE or len(match.trigrams) >= _FEW_TELLING)
        and evidence >= (_WEAK if _is_same_receiver(sample, match) else _FAIR)
    )


def _is_same_receiver(sample: Sample, match: Match) -> bool:
    """`json.load(f)` has only its shape in common with `yaml.load(f)`. Whatever has an `innerHTML` is an element."""
    others = _receivers(sample) - match.words
    members = (name for token, name in zip(sample.shape, sample.shape[2:], strict=False) if token in others)
    return not others or (sample.marked and all(map(is_compound, members)))


def _is_remedied(store: Store, sample: Sample, place: _Place, remedies: Sequence[list[str]]) -> bool:
    """Whether the code there is more like one of the lesson's remedies than like its mistake."""
    is_whole_call = sample.cures is not None and place.match.share(sample.trigrams) == 1
    if is_whole_call or (place.match.share(sample.telling) == 1 and len(sample.telling) >= _FEW_TELLING):
        return False
    after, mistake = place.edit.after, plain(sample.shape)
    first, last = min(place.match.trigrams.values()), max(place.match.trigrams.values())
    for remedy in remedies:
        shape = [VARIABLE + token if VARIABLE + token in sample.shape else token for token in remedy]
        own = set(range(len(shape) - 2)) - trigrams_in(shape, [mistake])
        if not 0 < len(own) < len(shape) - 2:  # it is no changed form of this mistake
            continue
        nearby = after.tokens[max(first - len(remedy), 0) : last + len(remedy) + 3]
        if len(own & trigrams_in(shape, [nearby])) >= _MOST * len(own):
            return True
        # A remedy often shows the call that it adds, and leaves the rest of the code out.
        added_calls = (_called_names(remedy) & _called_names(nearby)).difference(mistake)
        if any(is_compound(name) and store.rarity(name) > _RARE for name in added_calls):
            return True
    return False


def _called_names(tokens: Sequence[str]) -> set[str]:
    return {token for token, after in pairwise(tokens) if after == "("}


def _new(sample: Sample, places: Sequence[_Place], removing: Sequence[ChangedFile]) -> list[_Place]:
    """Code that had the mistake already may be edited, or moved to another file."""
    now = Counter(place.file for place in places)
    before = [place for file in {*removing, *now} for place in _places(sample, file, added=False) if place.line]
    least = min(len(place.match.trigrams.keys() & sample.telling) for place in places)
    had = Counter(
        place.file for place in before if len(place.match.trigrams.keys() & sample.telling) >= _NEARLY_ALL * least
    )
    moved = (had - now).total()
    new = []
    for place in places:
        had[place.file] -= 1
        new += [place] if had[place.file] < 0 else []
    return new[moved:]


def _likeness(place: _Place) -> tuple[str, frozenset[str]]:
    """Places that have this in common need only one search for the idiom."""
    return extension_of(place.file.path), frozenset(place.match.words)


def _is_idiom(store: Store, sample: Sample, place: _Place, change: Change, base: str) -> bool:
    """Whether files of this kind had such code already. Then it was wrong only where the lesson met it.

    Only the part of the sample that this place has is looked for.
    """
    match, file = place.match, place.file
    if sample.marked and _evidence(store, sample, match) >= _STRONG:
        return False
    names = sorted(filter(is_name, match.words))
    if not names:
        return all(store.rarity(each) < 1 for each in sample.telling_patterns)
    word = max(names, key=lambda each: (store.rarity(each), len(each)))
    telling = sorted(match.trigrams.keys() & (sample.telling or sample.trigrams))
    found = (
        each
        for text in _code_around(store, word, file.path, change, base)
        for each in find(sample.shape, Code(code_tokens(text, file.syntax)), telling)
        if each.share(telling) >= _NEARLY_ALL
        and (_is_same_receiver(sample, each) or _evidence(store, sample, each) >= _FAIR)
    )
    needed = IDIOM_PLACES + sample.marked
    return len(list(islice(found, needed))) == needed


def _code_around(store: Store, word: str, like: str, change: Change, base: str) -> list[str]:
    """The lines around each use of a word at `base`, in files of the same type as `like`.

    The work tree says which files to search, because git takes several times as long to search all of a commit.
    """
    extension, git = extension_of(like), store.workspace.git
    kind, wildcards = f"*.{extension}" if "." in like else like, {"GIT_LITERAL_PATHSPECS": "0"}
    edited = [
        each.old_path for each in change.files if word in each.old_text and extension_of(each.old_path) == extension
    ]
    grep = partial(git.run_bytes, "grep", "-IwF", "-e", word, ok=(0, 1, 128), timeout=_GREP_SECONDS)
    try:
        listed = map(os.fsdecode, grep("-lz", "--", kind, env=wildcards).split(b"\0")[:-1])
        paths = list(dict.fromkeys([*edited, *listed]))[:_GREP_FILES]
        output = grep("-h", "--context=3", base, "--", *paths) if paths else b""
    except HardwonError:
        return []
    return output[:_GREP_BYTES].decode(errors="replace").split("\n--\n")


def _is_taken_out(sample: Sample, place: _Place, change: Change) -> bool:
    """Whether a remedy's own part goes, and neither moves nor goes along with all the code around it."""
    before = place.edit.before
    found = [place.match.trigrams[index] for index in sample.telling if index in place.match.trigrams]
    taken = [before.tokens[at] for at in sorted({at + step for at in found for step in range(3)}) if before.changed[at]]
    if not taken or sum(before.changed[at + 1] for at in found) < _MOST * len(sample.telling):
        return False
    homes = {place.file, *change.likely_homes(taken)}
    return (
        len(before.changed_tokens) <= 2 * len(sample.shape) + 20
        and not any(find(sample.shape, edit.after, sample.telling) for home in homes for edit in home.edits)
        and was_dropped(taken, place.file, change)
    )
