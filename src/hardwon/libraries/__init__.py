"""Other repositories' lessons, searched along with this one's."""

from typing import TYPE_CHECKING

from hardwon.exports import lazy_exports

if TYPE_CHECKING:
    from hardwon.libraries.manage import Library, add_library, list_libraries, remove_library, sync_libraries
    from hardwon.libraries.sources import note_unused
else:
    __getattr__ = lazy_exports(__name__, __file__)
