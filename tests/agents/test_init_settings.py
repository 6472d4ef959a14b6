"""Other people's settings files, however they were saved."""

import codecs
import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.agents.install import jsonc
from hardwon.agents.install.installer import install, uninstall
from hardwon.agents.install.parts import Pointer
from hardwon.agents.install.plan import InitRecord, parts_to_remove
from hardwon.hosts.host import HOOK_COMMAND
from hardwon.workspace.errors import HardwonError
from tests.project import Project

SERVER, HOOKS = parts_to_remove(["claude"], InitRecord())[-2:]
TOML_SERVER = parts_to_remove(["codex"], InitRecord())[-2]
THEIRS = {
    "permissions": {"allow": ["Bash(curl https://example.com/*)"], "note": "café /* not a comment */"},
    "hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}], "Stop": []},
}
PLAIN = json.dumps(THEIRS, indent=2, ensure_ascii=False) + "\n"
LAYOUTS = {
    "plain": PLAIN,
    "tabs": json.dumps(THEIRS, indent="\t"),
    "three spaces": json.dumps(THEIRS, indent=3) + "\n\n",
    "one line": json.dumps(THEIRS, separators=(",", ":")),
    "comments": '// ours\n{\n  /* "hooks": 1 */\n  "hooks": { // here\n    "Stop": [] // last\n    // end\n  }\n}\n',
    "trailing commas": '{\n  "hooks": {\n    "SessionStart": [\n      {"hooks": []},\n    ],\n  },\n}\n',
    "empty hooks": '{"model": "x", "hooks": { }}',
    "empty event": '{\n  "hooks": {\n    "SessionStart": [\n    ]\n  }\n}',
    "only a comment inside": "{\n  // nothing yet\n}\n",
    "only a comment outside": "// nothing yet\n{}\n",
    "key twice": '{"hooks": {"Stop": []}, "hooks": {"Stop": [1]}}',
    "brace on the last line": '{\n  "a": 1.50,\n  "b": 1e3}',
}
ENCODINGS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "no final line end": lambda text: text.rstrip().replace("\n", "\r\n").encode(),
}


def round_trip(part, text):
    empties = {}
    added = part.add(text, empties)
    assert added != text
    assert part.add(added, {}) == added
    assert part.remove(added, empties) == text
    return added


def is_within(theirs, merged):
    if isinstance(theirs, dict):
        return all(key in merged and is_within(value, merged[key]) for key, value in theirs.items())
    return merged[: len(theirs)] == theirs if isinstance(theirs, list) else merged == theirs


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_character_of_theirs_stays_and_removal_restores_it(layout):
    text = LAYOUTS[layout]
    added = round_trip(HOOKS, text)
    merged = jsonc.parse(added).value
    assert is_within(jsonc.parse(text).value, merged)
    assert all(merged["hooks"][event][-1]["hooks"][0]["command"] == HOOK_COMMAND for event in HOOKS.events)
    remaining = iter(added)
    assert all(character in remaining for character in text if not character.isspace())


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_additions_follow_the_files_indentation(indent):
    added = HOOKS.add(json.dumps(THEIRS, indent=indent), {})
    assert added == json.dumps(json.loads(added), indent=indent)


GAPS = st.sampled_from(["", "", " ", "\n", "\n\t", " // a, }\n", "/* ] // */", "\n\n  "])


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_removal_undoes_addition_whatever_lies_between_the_tokens(data):
    tokens = data.draw(
        st.sampled_from(
            [
                '{ "a" : [ ] }',
                '{ "hooks" : { } , "mcpServers" : { } }',
                '{ "mcpServers" : { "x" : { } , } , "hooks" : { "SessionStart" : [ ] , "PostToolUse" : [ 1 , ] } , }',
            ]
        )
    )
    text = "".join(data.draw(GAPS) + token for token in tokens.split())
    for part in (HOOKS, SERVER):
        assert is_within(jsonc.parse(text).value, jsonc.parse(round_trip(part, text)).value)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_keeps_its_encoding_and_line_ends(project, encoding):
    encode = ENCODINGS[encoding]
    texts = {
        ".claude/settings.json": PLAIN,
        "AGENTS.md": "# Café\n\nRules.\n",
        ".codex/config.toml": 'a = "é"\nb = 1\n',
    }
    for path, text in texts.items():
        project.write(path, encode(text))
    before = project.snapshot()
    install(project.workspace, ["claude", "codex"])
    for path in texts:
        text = project.workspace.read(path).text
        assert "hardwon" in text
        assert project.snapshot()[path] == encode(text)
    uninstall(project.workspace)
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1', "line 1: not valid JSON: a comma or } is missing"),
        ("{\n'a': 1}", "line 2: not valid JSON: a key in double quotes"),
        ('{"a" 1}', "a colon is missing"),
        ('{"a": tru}', "a value is missing or malformed"),
        ('{"a": 1} {}', "more text after the end"),
        ('{"a": 1 /* open', "a comma or } is missing"),
        ("[" * 10_000, "nested over 100"),
        ("[]", "the top level is not an object"),
        ('{"hooks": []}', "hooks is not an object"),
        ('{"hooks": {"SessionStart": {}}}', "hooks.SessionStart is not a list"),
    ],
    ids=lambda value: value[:20],
)
def test_settings_that_cannot_be_edited_are_refused_with_the_cause(text, cause):
    with pytest.raises(HardwonError, match=cause):
        HOOKS.add(text, {})


def test_entries_added_after_ours_survive_removal():
    merged = json.loads(HOOKS.add("", {}))
    later = {"type": "command", "command": "later"}
    merged["hooks"]["SessionStart"].append({"hooks": [later]})
    merged["hooks"]["PostToolUse"][0]["hooks"].insert(0, later)
    left = json.loads(HOOKS.remove(json.dumps(merged | {"model": "x"}, indent=4), {}))
    assert left == {
        "hooks": {
            "SessionStart": [{"hooks": [later]}],
            "PostToolUse": [{"matcher": HOOKS.events["PostToolUse"], "hooks": [later]}],
        },
        "model": "x",
    }


def test_removal_never_pulls_a_bracket_into_a_comment():
    text = '{"mcpServers": {"a": {}, // theirs\n "hardwon": {"command": "hardwon", "args": ["mcp"]}}}'
    assert jsonc.parse(SERVER.remove(text, {})).value == {"mcpServers": {"a": {}}}


def test_the_users_own_way_to_start_hardwon_is_not_doubled_or_removed():
    server = '{"mcpServers": {"hardwon": {"command": "uvx", "args": ["hardwon", "mcp"]}}}'
    assert SERVER.add(server, {}) == SERVER.remove(server, {}) == server
    hooks = '{"hooks": {"SessionStart": [{"hooks": [{"command": "uv run hardwon hook"}]}]}}'
    assert len(json.loads(round_trip(HOOKS, hooks))["hooks"]["SessionStart"]) == 1


def test_opencodes_commented_settings_are_used_where_they_exist(project):
    project.write("opencode.jsonc", '{\n  // ours\n  "theme": "x"\n}\n')
    before = project.snapshot()
    install(project.workspace)
    assert "hardwon" in project.read("opencode.jsonc")
    assert "opencode.json" not in project.snapshot()
    uninstall(project.workspace)
    assert project.snapshot() == before


@pytest.mark.parametrize("text", ["", "\n", "# A", "# A\n", "# A\n\n\n", "a = 1\n[mcp_servers.x]\nb = 2 # c"])
def test_text_files_come_back_with_the_ending_that_they_had(text):
    round_trip(Pointer("AGENTS.md", "docs/solutions"), text)
    assert "hardwon" in tomllib.loads(round_trip(TOML_SERVER, text))["mcp_servers"]


def test_a_pointer_is_renewed_where_it_stands_and_text_after_it_stays():
    text = Pointer("AGENTS.md", "old").add("# A\n", {}) + "\n## Later\n"
    renewed = Pointer("AGENTS.md", "new").add(text, {})
    assert renewed == text.replace("`old/`", "`new/`")
    assert Pointer("AGENTS.md").remove(renewed, {}) == "# A\n\n## Later\n"


def test_a_lone_marker_is_refused_rather_than_swallowing_text():
    with pytest.raises(HardwonError, match=r"line 2: .* do not pair up"):
        Pointer("AGENTS.md").add("# A\n<!-- hardwon:begin -->\nTheirs.\n", {})


def test_toml_that_cannot_be_edited_safely_is_refused():
    part = TOML_SERVER
    with pytest.raises(HardwonError, match="not valid TOML"):
        part.add("a = ", {})
    with pytest.raises(HardwonError, match="cannot be added to"):
        part.add("mcp_servers = { x = {} }\n", {})
    with pytest.raises(HardwonError, match="was edited"):
        part.remove(part.add("[a]\n", {}) + "enabled = false\n", {})
    assert part.remove(part.add("[a]\n", {}) + "\n[b]\n", {}) == "[a]\n\n[b]\n"


@pytest.mark.parametrize("folder", ["", ".claude"])
def test_the_users_personal_settings_are_never_written(isolated, folder):
    home = Project.create(isolated / folder)
    before = home.snapshot()
    with pytest.raises(HardwonError, match="personal"):
        install(home.workspace, ["claude"])
    assert home.snapshot() == before
