"""A scratch copy of the shop, in which real commands are shown and run."""

import os
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

SHOP = Path(__file__).parent / "shop"
_IDENTITY = {"user.name": "Shop", "user.email": "shop@example.com", "commit.gpgsign": "false"}


class Stage:
    """`folder` holds the repository, and the cache and state, so that the demo leaves nothing behind."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.root = folder, folder / "shop"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "HARDWON_MODEL"))}
        self.env |= {f"HARDWON_{kind.upper()}_DIR": str(folder / kind) for kind in ("cache", "state", "config")}
        self.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        shutil.copytree(SHOP, self.root, ignore=shutil.ignore_patterns("__pycache__"))
        self.git("init", "--quiet")
        for name, value in _IDENTITY.items():
            self.git("config", name, value)
        self.commit("Open the shop")

    def heading(self, text: str) -> None:
        print(f"\n\n{_styled(f'## {text}', '1;35')}", flush=True)

    def say(self, text: str) -> None:
        print(f"\n{textwrap.fill(text, 100)}", flush=True)

    def run(self, command: str, *, exits: int = 0) -> None:
        """Show a shell command and run it. Any other exit status ends the demo."""
        print(f"\n{_styled(f'$ {command}', '1')}", flush=True)
        done = subprocess.run(command, shell=True, cwd=self.root, env=self.env, stdin=subprocess.DEVNULL, check=False)
        if done.returncode != exits:
            sys.exit(f"The demo expected exit status {exits}, and got {done.returncode}.")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")

    def replace(self, path: str, old: str, new: str) -> None:
        text = (self.root / path).read_text(encoding="utf-8")
        if old not in text:
            sys.exit(f"The demo expected {shlex.quote(old)} in {path}.")
        (self.root / path).write_text(text.replace(old, new), encoding="utf-8")
        shutil.rmtree((self.root / path).parent / "__pycache__", ignore_errors=True)  # stamped by the second only

    def git(self, *args: str) -> str:
        done = subprocess.run(["git", *args], cwd=self.root, env=self.env, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self, message: str) -> str:
        """Commit everything, unseen, and return the commit's short id."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "--message", message)
        return self.git("rev-parse", "--short", "HEAD")


def _styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text
