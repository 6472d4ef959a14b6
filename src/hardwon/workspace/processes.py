"""Other processes on this machine."""

import os
import sys
from pathlib import Path

# Windows opens a console for a child whose parent has none, as the hook's and the server's may not.
NO_CONSOLE = 0x08000000 if sys.platform == "win32" else 0  # CREATE_NO_WINDOW


def find_program(name: str) -> str | None:
    """A program on PATH. Windows would look in the working folder first, where a clone could supply one."""
    folders = filter(os.path.isabs, os.get_exec_path())
    suffixes = [*os.environ.get("PATHEXT", ".EXE").split(";"), ""] if sys.platform == "win32" else [""]
    files = (os.path.join(folder, name + suffix) for folder in folders for suffix in suffixes)
    return next((file for file in files if os.path.isfile(file) and os.access(file, os.X_OK)), None)


def is_alive(pid: int) -> bool:
    if not 0 < pid < 2**31:
        return False
    if sys.platform == "win32":  # there, `os.kill` would end the process
        import ctypes

        query_limited_information, still_active, access_denied = 0x1000, 259, 5
        kernel = ctypes.windll.kernel32
        handle = kernel.OpenProcess(query_limited_information, False, pid)
        if not handle:
            return bool(kernel.GetLastError() == access_denied)
        code = ctypes.c_ulong()
        kernel.GetExitCodeProcess(handle, ctypes.byref(code))
        kernel.CloseHandle(handle)
        return code.value == still_active
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True


def start_detached(module: str, *args: str, cwd: Path) -> None:
    """Run one of hardwon's modules in the background, outliving this process and holding none of its pipes."""
    import subprocess

    subprocess.Popen(
        [sys.executable, "-P", "-m", module, *args],  # -P: never import from the repository's own folder
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=NO_CONSOLE | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
