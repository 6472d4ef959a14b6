"""Other repositories' lessons, searched along with this one's.

A repository's settings or the user's own name a library, each user accepts it, and the cache holds a copy.
Only `add_library` and `sync_libraries` contact a remote.
"""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.libraries.ledger import copies_in_use, named_libraries, note_unused
    from hardwon.libraries.manage import (
        Library,
        add_library,
        list_libraries,
        remove_library,
        sync_libraries,
        writing_to,
    )
    from hardwon.libraries.reading import lessons_of, open_lesson
else:
    __getattr__ = lazy_exports(__name__, __file__)
