"""How a lesson is referred to. An entry shares its path with others, so the path alone does not name it."""


def key_of(path: str, anchor: str) -> str:
    return f"{path}#{anchor}" if anchor else path


def location_of(path: str, line: int) -> str:
    return f"{path}:{line}" if line else path
