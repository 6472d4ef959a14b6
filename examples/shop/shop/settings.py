"""Settings from the environment."""

import os


def env_flag(name):
    return os.environ.get(name, "").lower() in ("1", "true", "yes")
