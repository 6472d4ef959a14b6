"""What review knows of the lessons and of past fixes, kept in the cache. `prepare` fills it.

It is SQLite and not a JSON file, because the edit hook has time to read only the few rows that an edit points to.
"""

import contextlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hardwon.analysis.code import is_compound
from hardwon.documents import discovery
from hardwon.review.finding import Kind, ReviewFinding
from hardwon.review.shapes import patterns_in, plain
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.documents.findings import Finding

VERSION = 10  # raise it whenever what is stored changes
LOCK = "review.lock"  # held by the background process
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS sources (path BLOB PRIMARY KEY, stamp TEXT);
    CREATE TABLE IF NOT EXISTS lessons (id INTEGER PRIMARY KEY, path BLOB, fixes TEXT, clues TEXT, data TEXT);
    CREATE TABLE IF NOT EXISTS samples (id INTEGER PRIMARY KEY, lesson INTEGER, from_fix INTEGER, data TEXT);
    CREATE TABLE IF NOT EXISTS commits (id TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS patches (id INTEGER PRIMARY KEY, commit_id TEXT, data TEXT);
    CREATE TABLE IF NOT EXISTS keys (kind TEXT, key, target INTEGER, weight REAL, PRIMARY KEY (kind, key, target))
        WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS keys_by_target ON keys (target, kind);
    CREATE INDEX IF NOT EXISTS lessons_by_path ON lessons (path);
    CREATE INDEX IF NOT EXISTS samples_by_lesson ON samples (lesson);
    CREATE INDEX IF NOT EXISTS patches_by_commit ON patches (commit_id);
"""
_AMONG_KEYS = "FROM keys WHERE kind = ? AND key IN (SELECT value FROM json_each(?))"
# The kinds of key, and what each one points to.
TOPIC, FILE, FIX, GUARDED = "topic", "file", "fix", "guarded"  # a lesson: by a name, a file's name, a commit, or ""
ADDED = "added"  # a lesson, by the commit that added it
MISTAKE, REMEDY = "mistake", "remedy"  # a sample, by a word or by one of `shapes.patterns_in`
LINE = "line"  # a patch, by `line_key`
COMMON = "common"  # nothing: its weight says how little a word or pattern that is all over the repository tells


class KnownLesson(NamedTuple):
    id: int
    path: str
    line: int
    anchor: str
    title: str
    remedy: str
    rule: str
    severity: str
    status: str
    guards: list[Any]
    files: list[str]  # those that it cites, and folders, which end in a slash
    names: list[str]  # every name in the code that it quotes
    remedies: list[list[str]]  # the tokens of the code that it recommends
    subject: list[str]  # the words of its title and tags
    parts: list[tuple[list[str], str]]  # for each of several fixes: the names that only it has, and its remedy

    def finding(
        self, kind: Kind, path: str, line: int, why: str, score: float, commit: str = "", code: Iterable[str] = ()
    ) -> ReviewFinding:
        """`code` has the tokens that the finding is about."""
        title = self.title + f" (this lesson is {self.status})" * bool(self.status)
        return ReviewFinding(
            kind, self.path, path, line, title, why, self._remedy_for(set(code)), commit, self.line, self.anchor, score
        )

    def _remedy_for(self, tokens: set[str]) -> str:
        """Of several numbered fixes, the one that clearly shares the most names with the code; else the lesson's."""
        shared = [
            sum(1 if is_compound(name) else 0.5 for name in tokens.intersection(names)) for names, _ in self.parts
        ]
        is_clear = max(shared, default=0) >= 1 and 2 * max(shared) > sum(shared)
        return (self.parts[shared.index(max(shared))][1] if is_clear else "") or self.remedy

    def guard_finding(self, broken: "Finding") -> ReviewFinding:
        from hardwon.analysis.hidden import safe_text, visible_text

        message = safe_text(visible_text(broken.message))
        return self.finding("guard", broken.path, broken.line, "", 0)._replace(title=message)

    def cites(self, path: str) -> bool:
        return any(f"/{path}".endswith(f"/{cited}") for cited in self.files)


class Sample(NamedTuple):
    """A mistake or a remedy, as a shape."""

    lesson: int
    shape: list[str]
    telling: list[int]  # the trigrams that tell it from the other side
    syntax: str
    marked: bool  # the lesson itself says which side it is on
    commit: str = ""  # the fix that removed it, unless the lesson quotes it
    extension: str = ""  # of the file that the fix removed it from
    cures: list[str] | None = None  # for one call whose arguments are not the point, the names that the remedy adds

    @property
    def trigrams(self) -> range:
        return range(len(self.shape) - 2)

    @property
    def telling_patterns(self) -> set[str]:
        """Those of its patterns that hold a telling trigram."""
        telling = set(self.telling or self.trigrams)
        return {each for at, each in enumerate(patterns_in(plain(self.shape))) if not telling.isdisjoint((at, at + 1))}


class Patch(NamedTuple):
    """What one fix did to one file."""

    commit: str
    subject: str
    is_fix: bool  # by its message
    files: int  # how many the commit changed, apart from tests and docs
    path: str
    hunks: list[list[str]]  # the lines of each, after their signs


class Store:
    def __init__(self, workspace: Workspace, *, wait: float = 0) -> None:
        """A cache that cannot be written or read is replaced by one in memory."""
        self.workspace = workspace
        self.file = workspace.cache_dir / f"review-{VERSION}.sqlite"
        self._lessons: dict[int, KnownLesson] = {}
        self._weights: dict[str, float] = {}
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.db = _connect(str(self.file), wait)
        except (OSError, sqlite3.OperationalError):
            self.db = _connect(":memory:", 0)

    def close(self) -> None:
        self.db.close()

    def fact(self, name: str) -> str:
        return str(next(self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)), ("",))[0])

    def has_history(self) -> bool:
        """Whether the fixes were looked up since HEAD last moved and the lessons last changed."""
        return self.fact("history") == f"{history_stamp(self.workspace)} {self.fact('lessons')}"

    def changed_sources(self, stamps: dict[str, discovery.Stamp]) -> tuple[list[str], list[str]]:
        """The lesson files that are new or changed, and those that are gone."""
        known = {os.fsdecode(path): stamp for path, stamp in self.db.execute("SELECT path, stamp FROM sources")}
        changed = sorted(path for path, stamp in stamps.items() if known.get(path) != str(stamp))
        return changed, sorted(known.keys() - stamps.keys())

    def look_up(self, kind: str, keys: Iterable[str | int]) -> list[tuple[Any, int, float]]:
        """Each of these keys that is known, with what it points to and its weight."""
        return self.db.execute(f"SELECT key, target, weight {_AMONG_KEYS}", (kind, json.dumps(list(keys)))).fetchall()

    def targets_of(self, kind: str, keys: Iterable[str], weight: float) -> list[int]:
        """What these keys point to with more than this weight between them."""
        query = f"SELECT target {_AMONG_KEYS} GROUP BY +target HAVING sum(weight) > ?"  # `+`: not by `keys_by_target`
        return [target for (target,) in self.db.execute(query, (kind, json.dumps(list(keys)), weight))]

    def lessons_by(self, kind: str, keys: Iterable[str]) -> list[KnownLesson]:
        return [self.lesson(each) for each in sorted({target for _, target, _ in self.look_up(kind, keys)})]

    def lesson(self, number: int) -> KnownLesson:
        if number not in self._lessons:
            (data,) = self.db.execute("SELECT data FROM lessons WHERE id = ?", (number,)).fetchone()
            self._lessons[number] = KnownLesson(number, *json.loads(data))
        return self._lessons[number]

    def lesson_at(self, path: str, line: int) -> KnownLesson:
        rows = self.db.execute("SELECT id FROM lessons WHERE path = ?", (os.fsencode(path),)).fetchall()
        return next(lesson for (number,) in rows if (lesson := self.lesson(number)).line == line)

    def all_lessons(self) -> list[KnownLesson]:
        return [
            KnownLesson(number, *json.loads(data)) for number, data in self.db.execute("SELECT id, data FROM lessons")
        ]

    def sample(self, number: int) -> Sample:
        return Sample(*json.loads(self.db.execute("SELECT data FROM samples WHERE id = ?", (number,)).fetchone()[0]))

    def patch(self, number: int) -> Patch:
        return Patch(*json.loads(self.db.execute("SELECT data FROM patches WHERE id = ?", (number,)).fetchone()[0]))

    def rarity(self, word: str) -> float:
        """1 for a word that few of the repository's files have, and less the more of them do."""
        if word not in self._weights:
            self._weights[word] = next((weight for _, _, weight in self.look_up(COMMON, [word])), 1)
        return self._weights[word]

    def forget_lessons(self) -> None:
        """After they were written, since a row's id may have gone to another lesson."""
        self._lessons.clear()


@contextlib.contextmanager
def open_store(workspace: Workspace, *, wait: float = 0) -> Iterator[Store]:
    """A damaged file is deleted, so that the next call starts afresh."""
    try:
        with contextlib.closing(Store(workspace, wait=wait)) as store:
            yield store
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):
            for file in workspace.cache_dir.glob(f"review-{VERSION}.sqlite*"):
                file.unlink(missing_ok=True)
        raise


def _connect(file: str, wait: float) -> sqlite3.Connection:
    db = sqlite3.connect(file, timeout=wait, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            # With a write-ahead log, the hook reads on while the background process writes.
            db.executescript(f"PRAGMA journal_mode = WAL; {_SCHEMA} PRAGMA user_version = {VERSION};")
    except sqlite3.Error:
        db.close()
        raise
    return db


def line_key(line: str) -> int:
    """The same number for a line however it is spaced and quoted; 0 for one too short to tell anything."""
    bare = "".join(line.split()).replace("'", '"').rstrip(",;{")
    return zlib.crc32(bare.encode(errors="replace")) if len(bare) >= 5 else 0


def lesson_stamps(workspace: Workspace) -> tuple[dict[str, discovery.Stamp], str]:
    """Each lesson file's stamp, and a checksum of them all."""
    stamps = discovery.scan(workspace)
    return stamps, f"{zlib.crc32(os.fsencode(''.join(stamps)))} {hash(tuple(stamps.values()))}"


def history_stamp(workspace: Workspace) -> str:
    """Changes when HEAD moves. It is read without running git, which the hook has no time for."""
    folder = workspace.root / ".git"
    with contextlib.suppress(OSError):  # in a linked work tree, this file names the folder
        folder = workspace.root / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
    files: Sequence[str] = ("HEAD", "logs/HEAD", "shallow")
    return str([discovery.stamp_of(os.stat(folder / name)) for name in files if os.path.exists(folder / name)])
