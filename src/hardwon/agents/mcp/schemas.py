"""Input schemas in the plain form that every host's model takes."""

from typing import Any

_NULL = {"type": "null"}


def plain(schema: dict[str, Any]) -> dict[str, Any]:
    """Without references and nullable unions, which some hosts refuse, or titles and empty defaults."""
    return _plain(schema, schema.get("$defs", {}))


def _plain(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    node = {key: value for key, value in node.items() if key not in ("$defs", "title")}
    if not node.get("default", True):
        del node["default"]
    if "anyOf" in node:
        choices = [_plain(each, definitions) for each in node.pop("anyOf") if each != _NULL]
        node = (choices[0] if len(choices) == 1 else {"anyOf": choices}) | node
    elif "$ref" in node:
        return _plain(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    else:
        if "properties" in node:
            node["properties"] = {name: _plain(each, definitions) for name, each in node["properties"].items()}
        if "items" in node:
            node["items"] = _plain(node["items"], definitions)
    return node
