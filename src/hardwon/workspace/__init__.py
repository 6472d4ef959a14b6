"""The repository on disk: its root, settings, git, safe reads and writes, locks and errors."""
