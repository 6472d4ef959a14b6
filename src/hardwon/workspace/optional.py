"""The packages that have no wheel on some systems, and what hardwon does without."""

import functools

# By the name of its module: each package, and what needs it.
PACKAGES = {
    "onnxruntime": ("onnxruntime", "search by meaning"),
    "ast_grep_py": ("ast-grep-py", "pattern guards"),
    "re2": ("google-re2", "pattern and regex guards"),
}


@functools.cache
def lacking(*modules: str) -> str:
    """What is done without because one of these modules is not installed, or "" if all are."""
    from importlib.util import find_spec

    missing = (PACKAGES[module] for module in modules if not find_spec(module))
    return next((f"{package} is not installed, so hardwon does without {use}" for package, use in missing), "")
