"""The repository on disk: its root and settings, git and its log, the write transaction, caches and errors.

Nothing here knows what a lesson is.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.workspace.atomic import sweep, write_atomic
    from hardwon.workspace.cache import JsonCache
    from hardwon.workspace.changes import Change, change_to, diff_of
    from hardwon.workspace.cleanup import clean_up
    from hardwon.workspace.errors import HardwonError, os_reason
    from hardwon.workspace.git_log import DAY, Commit, read_log
    from hardwon.workspace.json_value import NOT_IN_JSON, OMIT_IF_EMPTY, json_fields, map_texts, to_json
    from hardwon.workspace.limits import DRAFT_BYTES, MB, QUERY_BYTES
    from hardwon.workspace.logs import append_record, read_records
    from hardwon.workspace.optional import PACKAGES, lacking
    from hardwon.workspace.places import cache_home, state_home
    from hardwon.workspace.processes import find_program
    from hardwon.workspace.reporter import Reporter
    from hardwon.workspace.settings import DIALECT_NAMES, FILES, hook_switches
    from hardwon.workspace.source import Source
    from hardwon.workspace.text import did_you_mean, one_line, plural, printable, shorten, without_accents
    from hardwon.workspace.transaction import ConflictError, Transaction, WriteMode, real_path
    from hardwon.workspace.workspace import Workspace, read_file
else:
    __getattr__ = lazy_exports(__name__, __file__)
