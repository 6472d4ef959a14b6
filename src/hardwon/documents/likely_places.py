"""Places that are not read but look as if they held lessons, judged by a sample of what they say."""

import contextlib
import json
import posixpath
import re
from collections import defaultdict

from hardwon.documents import discovery, globs, survey, usual_places
from hardwon.documents.dialects import FOLDERS
from hardwon.documents.document import Document
from hardwon.documents.entries import entries_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

# Plans and decisions have a problem and a solution too, but record nothing that went wrong.
_NOT_LESSONS = r"(?i)plan|spec|brainstorm|proposal|design|\badrs?\b|decision|\brfcs?\b|todo|change|issue_template"
_MAY_BE_A_LOG = r"(?i)faq|debug|error|bug|fix|issue|problem|lesson|learn|trouble|gotcha|notes|solution|\btil\b"
_SETS_THE_SCENE = r"(?i)context|background|summary|description|why|detail|analysis|impact|objetivo"
_GIVES_AN_OPINION = r"(?i)recommend|decision|implementation|propos|approach|option|step|method|action|rule|mitigation"
_MAX_FOLDERS, _SAMPLE_SIZE, _MIN_ENTRIES, _MAX_NAMED = 200, 4, 3, 5


def likely_places(workspace: Workspace) -> list[str]:
    """Folders whose files mostly have a problem and its solution, and files with several such entries."""
    lessons = Lessons(workspace)
    read = set(lessons.all_paths())
    by_folder: defaultdict[str, list[str]] = defaultdict(list)
    for path in filter(usual_places.is_markdown, workspace.git.files() if workspace.git.available else ()):
        is_known = path in read or lessons.places.folder_of(path) or lessons.places.is_entry_file(path)
        if not is_known and usual_places.is_the_teams(path) and not re.search(_NOT_LESSONS, path):
            by_folder[posixpath.dirname(path)].append(path)
    found: list[str] = []
    for folder in sorted(by_folder, key=lambda each: -len(by_folder[each]))[:_MAX_FOLDERS]:
        paths = by_folder[folder]
        sample = [_solved_problems(workspace, path) for path in paths[:: len(paths) // _SAMPLE_SIZE + 1]]
        if folder and len(paths) > 1 and 2 * sum(map(bool, sample)) > len(sample):
            found.append(folder)
        else:
            logs = (path for path in paths if re.search(_MAY_BE_A_LOG, posixpath.basename(path)))
            found += [path for path in logs if _solved_problems(workspace, path) >= _MIN_ENTRIES]
    outermost = [place for place in found if not any(place.startswith(f"{other}/") for other in found)]
    return discovery.not_excluded(workspace, outermost)


def places_to_pin(workspace: Workspace) -> list[str]:
    """What `init` adds to `include`: the likely places, and those that the hook knows only from a survey."""
    likely, places = likely_places(workspace), Lessons(workspace).places
    far = [place for place in survey.last_found(workspace) if place in places.others and not _is_near(place)]
    already = globs.select(workspace.settings.include, [*far, *likely])
    return [place for place in [*far, *likely] if place not in already]


def where_to_look(workspace: Workspace) -> str:
    """One sentence for wherever there seem to be no lessons: the likely places, and the setting that reads them."""
    if likely := likely_places(workspace)[:_MAX_NAMED]:
        setting = f"include = {json.dumps(likely, ensure_ascii=False)}"
        return f"There seem to be some in {', '.join(likely)}. To read them, put `{setting}` in hardwon.toml."
    return "If you keep some in another folder or file, name it under `include` in hardwon.toml."


def _is_near(place: str) -> bool:
    return posixpath.dirname(place) in usual_places.NEAR_FOLDERS


def _solved_problems(workspace: Workspace, path: str) -> int:
    with contextlib.suppress(HardwonError):
        return sum(map(_is_solved_problem, entries_of(Document(path, workspace.read(path)))))
    return 0


def _is_solved_problem(lesson: Lesson) -> bool:
    """Reports and reviews have a context and recommendations too, so only the plainest headings count."""
    headings = [each.heading for role in ("problem", "symptoms", "cause") for each in lesson.sections_for(role)]
    has_problem = any(not re.search(_SETS_THE_SCENE, heading) for heading in headings)
    has_fix = any(not re.search(_GIVES_AN_OPINION, each.heading) for each in lesson.sections_for("solution"))
    return bool(lesson.document.front.text("root_cause") or lesson.problem_type in FOLDERS or (has_problem and has_fix))
