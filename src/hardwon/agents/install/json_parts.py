"""The MCP server and the hooks, in a host's JSON settings."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from hardwon.agents.install import jsonc
from hardwon.agents.install.parts import CORE_FLAG, SERVER_NAME, Part
from hardwon.workspace import HardwonError

_CALLS_THE_HOOK = re.compile(r"""\bhardwon(?:\.exe)?["']?\s+hook\b""")


@dataclass(frozen=True)
class JsonPart(Part):
    """`seed` is what a new file starts with."""

    path: str
    seed: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    def is_blank(self, text: str) -> bool:
        try:
            return not text.strip() or json.loads(text) in ({}, self.seed)
        except (ValueError, RecursionError):
            return False

    def _seeded(self, text: str) -> str:
        return json.dumps(self.seed, indent=2) + "\n" if self.is_blank(text) else text


@dataclass(frozen=True)
class JsonServer(JsonPart):
    """An entry of that name which starts the server another way is the user's own: it stays."""

    label = "MCP server"
    table: str
    entry: Mapping[str, Any]
    newer: tuple[str, Mapping[str, Any]] | None = field(default=None, compare=False)  # see `McpSettings`
    core: bool = False

    def add(self, text: str, empties: dict[str, str]) -> str:
        text = self._seeded(text)
        places = self._places(text)
        for keys, entry in places:
            if found := jsonc.parse(text).get(*keys, SERVER_NAME):
                words = found.get(_words_key(entry))
                is_widened = not self.core and _starts_alike(found.value, _with_core(entry))
                return jsonc.without(text, words, words.children[-1]) if words and is_widened else text
        keys, entry = places[-1]
        return _put(text, keys, SERVER_NAME, _with_core(entry) if self.core else entry, empties)

    def remove(self, text: str, empties: dict[str, str]) -> str:
        for keys, entry in self._places(text):
            table = jsonc.parse(text).get(*keys)
            found = table.get(SERVER_NAME) if table else None
            if table and found and any(_starts_alike(found.value, each) for each in (entry, _with_core(entry))):
                text = _pruned(jsonc.without(text, table, found), keys, empties)
        return text

    def _places(self, text: str) -> list[tuple[tuple[str, ...], Mapping[str, Any]]]:
        """The tables that can hold the server, the newest last, each with the entry for it."""
        places: list[tuple[tuple[str, ...], Mapping[str, Any]]] = [((self.table,), self.entry)]
        if self.newer and jsonc.parse(text).get(self.table, self.newer[0]):
            places.append(((self.table, self.newer[0]), self.newer[1]))
        return places


def _words_key(entry: Mapping[str, Any]) -> str:
    """The key of the list that holds the server's arguments."""
    return "args" if "args" in entry else "command"


def _with_core(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {**entry, _words_key(entry): [*entry[_words_key(entry)], CORE_FLAG]}


def _starts_alike(found: Any, entry: Mapping[str, Any]) -> bool:
    return isinstance(found, dict) and all(found.get(key) == entry.get(key) for key in ("command", "args"))


@dataclass(frozen=True)
class Hooks(JsonPart):
    """`events` gives each event's matcher, and `extra` further entries. An event's own way to call the hook stays."""

    label = "hooks"
    handler: Mapping[str, Any]
    events: Mapping[str, str]
    grouped: bool = True
    extra: Sequence[tuple[str, str, Mapping[str, Any]]] = field(default=(), compare=False)

    def add(self, text: str, empties: dict[str, str]) -> str:
        text = self._seeded(text)
        for event, matcher in self.events.items():
            if not _callers(text, event):
                text = _put(text, ("hooks", event), None, self._entry(matcher, {}), empties)
        for event, matcher, more in self.extra:
            if all(command == self.handler["command"] and used != matcher for used, command in _callers(text, event)):
                text = _put(text, ("hooks", event), None, self._entry(matcher, more), empties)
        return text

    def _entry(self, matcher: str, more: Mapping[str, Any]) -> dict[str, Any]:
        matching, handler = {"matcher": matcher} if matcher else {}, {**self.handler, **more}
        return {**matching, "hooks": [handler]} if self.grouped else {**handler, **matching}

    def remove(self, text: str, empties: dict[str, str]) -> str:
        while found := next(self._own_entries(text), None):
            event, parent, child = found
            text = _pruned(jsonc.without(text, parent, child), ("hooks", event), empties)
        return text

    def _own_entries(self, text: str) -> Iterator[tuple[str, jsonc.Node, jsonc.Node]]:
        """Each of our entries, with its event and its list. In a group shared with others, that is the handler."""
        hooks = jsonc.parse(text).get("hooks")
        for listed in hooks.children if hooks else ():
            for entry, handler in _handlers(listed):
                if _command(handler) == self.handler["command"]:
                    group = entry.get("hooks")
                    shared = group and len(group.children) > 1
                    yield (listed.key or "", group, handler) if group and shared else (listed.key or "", listed, entry)


def _callers(text: str, event: str) -> list[tuple[object, str]]:
    """The matcher and the command of each entry for this event that calls the hook."""
    listed = jsonc.parse(text).get("hooks", event)
    found = [(entry.get("matcher"), _command(handler)) for entry, handler in (_handlers(listed) if listed else ())]
    return [(matcher and matcher.value, command) for matcher, command in found if _CALLS_THE_HOOK.search(command)]


def _handlers(listed: jsonc.Node) -> Iterator[tuple[jsonc.Node, jsonc.Node]]:
    for entry in listed.children:
        group = entry.get("hooks")
        for handler in group.children if group else [entry]:
            yield entry, handler


def _command(handler: jsonc.Node) -> str:
    command = handler.get("command") or handler.get("bash")
    return str(command.value) if command else ""


def _put(text: str, keys: tuple[str, ...], name: str | None, value: Any, empties: dict[str, str]) -> str:
    """Add `value` to the object (under `name`) or list at `keys`, making what is missing on the way."""
    root = jsonc.parse(text)
    parent = root.get(*keys)
    if parent is None:
        return _put(text, keys[:-1], keys[-1], [value] if name is None else {name: value}, empties)
    kind, expected = (list, "a list") if name is None else (dict, "an object")
    if not isinstance(parent.value, kind):
        line = text.count("\n", 0, parent.start) + 1
        raise HardwonError(f"{'.'.join(keys) or 'the top level'} is not {expected}", line=line)
    if jsonc.is_bare(found := text[parent.start : parent.end]) and text.strip() != found:
        empties["/" + "/".join(keys)] = found
    return jsonc.appended(text, parent, name, value)


def _pruned(text: str, keys: tuple[str, ...], empties: dict[str, str]) -> str:
    """Drop the container at `keys`, and those around it, if the removal left them empty and they were not before."""
    root = jsonc.parse(text)
    node, parent = root.get(*keys), root.get(*keys[:-1])
    if not node or not parent or not jsonc.is_bare(text[node.start : node.end]):
        return text
    original = empties.pop("/" + "/".join(keys), "")
    if jsonc.is_bare(original) and original[0] == text[node.start]:
        return text[: node.start] + original + text[node.end :]
    return _pruned(jsonc.without(text, parent, node), keys[:-1], empties) if keys else text
