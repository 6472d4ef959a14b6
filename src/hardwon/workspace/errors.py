"""The errors that a user is meant to read."""


class HardwonError(Exception):
    """A wrong call or unusable input. It names the cause and, where known, the file, line and fix."""

    def __init__(self, cause: str, *, path: str = "", line: int = 0, fix: str = "") -> None:
        place = f"{path}:{line}" if path and line else path or (f"line {line}" if line else "")
        message = f"{place}: {cause}" if place else cause
        super().__init__(f"{message}. {fix}" if fix else message)
        self.cause, self.path, self.line, self.fix = cause, path, line, fix

    def at(self, path: str) -> "HardwonError":
        """The same error, placed in a file."""
        return HardwonError(self.cause, path=path, line=self.line, fix=self.fix)


class BusyError(HardwonError):
    """Another process holds a lock."""


def os_reason(error: OSError) -> str:
    """The system's reason, without its number."""
    return (error.strerror or str(error)).lower()
