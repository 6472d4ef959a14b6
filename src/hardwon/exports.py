"""Lazy front doors: a package's `__init__.py` lists its exports, and each is imported when it is first asked for.

Importing any module runs its package's `__init__.py`, so eager exports would cost the hook all of hardwon's imports.
`lazy_loader` does this job too, but its own imports take longer than the hook's search.
"""

import re
from collections.abc import Callable

_IMPORT = r"(?m)^    from (\S+) import (\([^)]*\)|.*)"


def exported_names(file: str) -> dict[str, str]:
    """Each name that `file` imports under `if TYPE_CHECKING:`, with its module. Type checkers read the same list."""
    with open(file, encoding="utf-8") as source:
        imports = re.findall(_IMPORT, source.read())
    return {name: module for module, names in imports for name in names.strip("()").replace(",", " ").split()}


def lazy_exports(package: str, file: str) -> Callable[[str], object]:
    """The `__getattr__` of a package whose `__init__.py` is `file`."""
    modules: dict[str, str] = {}

    def __getattr__(name: str) -> object:
        if not modules:
            modules.update(exported_names(file))
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(__import__(modules[name], fromlist=[name]), name)

    return __getattr__
