"""Which lessons belong together, in time that grows with their number and not with its square."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hardwon.analysis import tokenize

_MAX_SIMILAR = 4  # shown beyond those that are linked
_MAX_RELATED = 12
_MAX_SHARING = 40  # a trait that more lessons share says nothing of any two
_WEIGHTS = {"file": 1.5, "tag": 1.0, "word": 0.6}
_MIN_SCORE = 2.2


class LessonTraits(NamedTuple):
    title: str
    tags: Sequence[str]
    files: Sequence[str]
    links: Sequence[str]  # the paths of the lessons that it names
    replaces: Sequence[str]


def relate(lessons: Mapping[str, LessonTraits]) -> dict[str, dict[str, str]]:
    """For each path, the related lessons' paths with the reason: first those that are linked, then those alike."""
    related: dict[str, dict[str, str]] = {path: {} for path in lessons}
    for path, other, reason in _links(lessons):
        if path != other and len(related[path]) < _MAX_RELATED:
            related[path].setdefault(other, reason)
    traits = {path: _traits_of(lesson) for path, lesson in lessons.items()}
    lessons_with: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for path, own in traits.items():
        for trait in own:
            lessons_with[trait].append(path)
    for path, own in traits.items():
        scores: Counter[str] = Counter()
        shared: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for trait in own:
            sharing = lessons_with[trait] if len(lessons_with[trait]) <= _MAX_SHARING else []
            for other in (other for other in sharing if other != path and other not in related[path]):
                scores[other] += round(100 * _WEIGHTS[trait[0]] * 2 / math.sqrt(len(sharing)))
                shared[other].append(trait)
        for other, score in scores.most_common(min(_MAX_SIMILAR, _MAX_RELATED - len(related[path]))):
            if score >= 100 * _MIN_SCORE:
                related[path][other] = _reason(shared[other])
    return related


def _links(lessons: Mapping[str, LessonTraits]) -> Iterator[tuple[str, str, str]]:
    for path, lesson in lessons.items():
        for other in lesson.replaces:
            yield from ((path, other, "Superseded by this lesson"), (other, path, "Supersedes this lesson"))
    for path, lesson in lessons.items():
        yield from ((path, other, "Linked from this lesson") for other in lesson.links)
    for path, lesson in lessons.items():
        yield from ((other, path, "Links to this lesson") for other in lesson.links)


def _traits_of(lesson: LessonTraits) -> list[tuple[str, str]]:
    words = tokenize(lesson.title)[0]
    traits = [("file", file) for file in lesson.files] + [("tag", tag.lower()) for tag in lesson.tags]
    return list(dict.fromkeys(traits + [("word", word) for word in words]))


def _reason(shared: Sequence[tuple[str, str]]) -> str:
    files, tags = ([name for kind, name in shared if kind == wanted] for wanted in ("file", "tag"))
    if files:
        return f"Also about {', '.join(posixpath.basename(file.rstrip('/')) for file in files[:2])}"
    return f"Also tagged {', '.join(tags[:3])}" if tags else "A similar title"
