"""The full-text index: a cache outside the work tree that follows the files, source by source."""

import contextlib
import marshal
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import tantivy

from hardwon.documents import survey
from hardwon.documents.discovery import Stamp
from hardwon.search.index import schema, sources
from hardwon.search.index.facets import facet
from hardwon.search.index.view import IndexView
from hardwon.workspace import places
from hardwon.workspace.errors import BusyError
from hardwon.workspace.workspace import Workspace

_MAX_QUICK_SOURCES = 10  # changed sources that a caller who cannot wait will still index
_WAIT_SECONDS = 1800
_CLOCK_TICK_NS = 20_000_000
_UNKNOWN_STAMP: Stamp = (0, 0, -1)


class Manifest:
    """What the index holds: for each source its stamp, its records' digests, and why it was skipped if it was."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = data
        self.stamps: dict[str, Stamp]
        self.digests: dict[str, str]
        self.skipped: dict[str, str]
        self.stamps, self.digests, self.skipped = marshal.loads(data) if data else ({}, {}, {})

    def dump(self) -> bytes:
        self.data = marshal.dumps((self.stamps, self.digests, self.skipped))
        return self.data

    def differences(self, stamps: dict[str, Stamp]) -> list[str]:
        if stamps == self.stamps:
            return []
        changed = [name for name, stamp in stamps.items() if self.stamps.get(name) != stamp]
        return sorted(changed + [name for name in self.stamps if name not in stamps])


class Index:
    """Kept in the cache, or in memory where that cannot be written."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.manifest = Manifest()
        self.outdated: list[str] = []  # the sources that a refresh could not wait for
        self._folder: Path | None = workspace.cache_dir / f"index-{schema.VERSION}-py{sys.version_info[1]}"
        self._index: tantivy.Index | None = None

    def view(self) -> IndexView:
        assert self._index is not None
        return IndexView(self._index)

    def refresh(self, *, wait: bool = True) -> bool:
        """Catch up with the files, and say whether there is an index to search.

        Without `wait`, it indexes only a few changes, and none while another process is. The rest stay `outdated`.
        """
        if wait:
            survey.run(self.workspace)
        stamps = sources.scan(self.workspace)
        try:
            self._open()
            self.outdated = self.manifest.differences(stamps)
            if wait and (self.outdated or self._index is None):
                self._update(_WAIT_SECONDS, stamps)
            elif self._index is not None and _are_quick(self.outdated):
                with contextlib.suppress(BusyError):
                    self._update(0, stamps)
        except BaseException as error:
            if not (wait and is_cache_failure(error)):
                raise
            self.recover()
        return self._index is not None

    def recover(self) -> None:
        """Build anew after a failure: in the cache if that can be done, else in memory."""
        try:
            self._update(_WAIT_SECONDS, afresh=True)
            self.workspace.reporter.note(places.damaged_cache())
        except BaseException as error:
            if not is_cache_failure(error):
                raise
            self.workspace.reporter.note(places.unwritable_cache())
            self._folder = None
            self._update(0, afresh=True)

    def discard(self) -> None:
        """Leave it to the next caller who can wait to build anew."""
        self.manifest, self._index = Manifest(), None
        if self._folder is not None:
            with contextlib.suppress(OSError):
                (self._folder / "manifest").unlink()

    def _open(self) -> None:
        """Reopen the index if another process has written to it. The manifest is read first, as it is written last."""
        if self._folder is None:
            return
        try:
            data = (self._folder / "manifest").read_bytes()
        except FileNotFoundError:
            self.manifest, self._index = Manifest(), None
            return
        if data != self.manifest.data or self._index is None:
            manifest = Manifest(data)
            index = tantivy.Index.open(str(self._folder))
            index.config_reader("manual")
            self.manifest, self._index = manifest, index

    def _update(self, wait: float, seen: dict[str, Stamp] | None = None, *, afresh: bool = False) -> None:
        before = self.manifest
        with self._lock(wait):
            if not afresh:
                self._open()
            # If another process has written meanwhile, it may have seen newer files than this one did.
            stamps = seen if seen is not None and self.manifest is before else sources.scan(self.workspace)
            is_new = afresh or self._index is None
            index = self._create() if is_new or self._index is None else self._index
            changed = self.manifest.differences(stamps)
            if changed and not is_new:  # should this process die from here on, the next one redoes these
                self.manifest.stamps.update(dict.fromkeys(changed, _UNKNOWN_STAMP))
                self._save()
            if changed:
                self._write(index, changed, stamps)
            self._save()
            index.reload()
            self._index, self.outdated = index, []

    def _create(self) -> tantivy.Index:
        self.manifest, self._index = Manifest(), None
        if self._folder is not None:
            import shutil

            (self._folder / "manifest").unlink(missing_ok=True)
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(parents=True, exist_ok=True)
        index = tantivy.Index(schema.build_schema(), str(self._folder) if self._folder else None, reuse=False)
        index.config_reader("manual")
        return index

    def _write(self, index: tantivy.Index, changed: list[str], stamps: dict[str, Stamp]) -> None:
        from hardwon.workspace.parallel import spread

        _wait_for_clock_tick([stamps[name] for name in changed if name in stamps])
        manifest, writer = self.manifest, index.writer(64_000_000, 1)
        for name in changed:
            if manifest.stamps.pop(name, None):
                writer.delete_documents_by_term("facets", facet("source", name))
            manifest.digests.pop(name, None)
            manifest.skipped.pop(name, None)
        present = [name for name in changed if name in stamps]
        for name, prepared in zip(present, spread(self.workspace, sources.Reader, present, "Indexing"), strict=True):
            manifest.stamps[name] = stamps[name]
            if isinstance(prepared, str):
                manifest.skipped[name] = prepared
                continue
            manifest.digests[name] = " ".join(each.digest for each in prepared)
            for each in prepared:
                writer.add_document(schema.to_document(each, facet("source", name)))
        writer.commit()
        writer.wait_merging_threads()

    def _save(self) -> None:
        data = self.manifest.dump()
        if self._folder is not None:
            from hardwon.workspace.atomic import write_atomic
            from hardwon.workspace.cleanup import clean_up

            write_atomic(self._folder / "manifest", data, durable=False)
            clean_up(self.workspace)

    @contextlib.contextmanager
    def _lock(self, wait: float) -> Iterator[None]:
        if self._folder is None:
            yield
            return
        from hardwon.workspace.locks import file_lock

        os.makedirs(self._folder.parent, exist_ok=True)
        with file_lock(self._folder.parent / "index.lock", "the index", wait):
            yield


def _are_quick(names: list[str]) -> bool:
    return 0 < len(names) <= _MAX_QUICK_SOURCES and not any(map(sources.is_library, names))


def is_cache_failure(error: BaseException) -> bool:
    """tantivy raises ValueError for a file that it cannot use, or panics, which is not even an Exception."""
    return isinstance(error, OSError | ValueError | EOFError | TypeError) or type(error).__name__ == "PanicException"


def _wait_for_clock_tick(stamps: list[Stamp]) -> None:
    """A file written again within the clock's same tick would keep its stamp, so read it only after that tick."""
    newest = max((stamp[1] for stamp in stamps), default=0)
    if abs(time.time_ns() - newest) < _CLOCK_TICK_NS:
        time.sleep(_CLOCK_TICK_NS / 1e9)
