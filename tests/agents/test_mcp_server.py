"""`hardwon mcp` as a host meets it: a subprocess on stdio."""

import json
import os
import re
import subprocess

import jsonschema
import pytest

from hardwon.agents.mcp.tools import TOOLS
from tests.agents.mcp_client import DRAFT, connected, in_process
from tests.project import HARDWON, Project


@pytest.mark.parametrize(("options", "revision"), [({}, "2026-07-28"), ({"mode": "legacy"}, "2025-11-25")])
def test_a_lesson_is_captured_recalled_and_read_under_either_revision(project, monkeypatch, options, revision):
    # On a busy machine the client would give up on the newer revision before the server has started.
    monkeypatch.setattr("mcp.client.session.DISCOVER_TIMEOUT_SECONDS", 120)
    with connected(project.root, **options) as agent:
        assert agent.client.protocol_version == revision
        assert "recall" in agent.client.instructions
        assert agent.call("recall", text="PrinterError: PRN-77 malformed postcode")["hits"] == []
        path = agent.call("capture", draft=DRAFT)["path"]
        [hit] = agent.call("recall", text="12:01:07 PrinterError: PRN-77 malformed postcode")["hits"]
        assert (hit["path"], hit["confident"]) == (path, True)
        assert agent.call("show", name=path)["text"] == project.read(path)
        assert "Did you mean" in agent.error("show", name="the-label-printer-rejects-postcodes-with-a-spase")


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-06-18"])
def test_an_older_client_gets_only_protocol_on_stdout_and_the_server_ends_with_its_input(project, revision):
    path = project.lesson("queue-stalls", problem="The queue stalls at midnight.")
    project.write("hardwon.toml", "colour = true\n")
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([HARDWON, "mcp"], cwd=project.root, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["protocolVersion"] == revision
        send(method="notifications/initialized")
        result = send(id=2, method="tools/call", params={"name": "recall", "arguments": {"text": "queue stalls"}})
        assert (server.communicate(timeout=60)[0], server.returncode) == ("", 0)
    answer = json.loads(result["content"][0]["text"])
    assert answer["hits"][0]["path"] == path
    assert "the setting colour is unknown" in answer["notes"][0]


def test_a_client_that_gave_up_on_discovery_during_a_slow_start_is_served_by_handshake(project):
    envelope = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
    meta = {f"io.modelcontextprotocol/{key}": value for key, value in envelope.items()}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "hasty", "version": "1"}}
    waiting = [
        {"id": 1, "method": "server/discover", "params": {"_meta": meta}},
        {"method": "notifications/cancelled", "params": {"requestId": 1}},
        {"id": 2, "method": "initialize", "params": hello},
    ]
    answer = project.run("mcp", stdin="".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in waiting))
    assert json.loads(answer.stdout)["result"]["protocolVersion"] == "2025-11-25"


def test_every_tool_is_described_within_the_hosts_limits(project):
    with connected(project.root) as agent:
        tools = agent.tools()
        assert len(agent.client.instructions.encode()) < 2048
    assert list(tools) == [tool.name for tool in TOOLS]
    assert not [name for name in tools if re.search("approve|accept|confirm", name)]
    for tool in tools.values():
        assert 60 < len(tool.description.encode()) < 2048
        assert not re.search(r'"\$ref"|"null"', json.dumps(tool.input_schema))
        assert not {"yes", "approve", "accept", "confidence", "last_verified"} & set(tool.input_schema["properties"])
        assert "notes" in tool.output_schema["properties"]
        assert tool.annotations.open_world_hint is False
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
    capture = jsonschema.Draft202012Validator(tools["capture"].input_schema)
    assert capture.is_valid({"draft": DRAFT, "on_duplicate": "append"})
    assert not capture.is_valid({"draft": DRAFT | {"score": {"severity": 9}}})


def test_a_host_that_starts_the_server_elsewhere_can_name_the_repository(project, tmp_path):
    path = project.lesson("queue-stalls")
    elsewhere = Project.create(tmp_path / "elsewhere")
    with connected(elsewhere.root, {"HARDWON_MCP_ROOT": str(project.root)}) as agent:
        assert agent.call("show", name="queue-stalls")["path"] == path
    with connected(project.root / "docs", {"HARDWON_MCP_ROOT": "${workspaceFolder}"}) as agent:
        assert agent.call("show", name=path)["path"] == path


def test_a_running_server_follows_the_files_and_takes_calls_at_once(project):
    with connected(project.root) as agent:
        calls = [("capture", {"draft": DRAFT}), ("recall", {"text": "label printer"}), ("check", {})] * 4
        running = [agent.portal.start_task_soon(agent.client.call_tool, *call) for call in calls]
        results = [each.result(120).structured_content for each in running]
        assert sorted(each["action"] for each in results[::3]) == ["created", *["unchanged"] * 3]
        assert all(results)
        path = results[0]["path"]

        project.write(path, project.read(path).replace("label printer", "zeppelin registry"))
        assert "zeppelin" in agent.call("recall", text="zeppelin registry")["hits"][0]["title"]
        project.write("hardwon.toml", "dialect = \n")
        assert "hardwon.toml: not valid TOML" in agent.error("capture", draft=DRAFT)
        os.remove(project.root / "hardwon.toml")
        os.remove(project.root / path)
        assert agent.call("recall", text="zeppelin registry")["hits"] == []


def test_recall_finds_by_meaning_with_the_model(project, embeddings):
    path = project.lesson("customers-charged-twice", problem="A retried payment billed the card again.")
    project.lesson("fonts-look-blurry", problem="Glyphs are smeared on wide screens.")
    with connected(project.root) as agent:
        assert agent.call("recall", text="buyers see duplicate purchases on bank statements")["hits"][0]["path"] == path


def test_null_means_unset_and_one_path_needs_no_list(project):
    path = project.lesson("queue-stalls")
    with in_process(project) as agent:
        assert agent.call("recall", text="queue stalls", file=None, diff=None, limit=None)["hits"][0]["path"] == path
        assert "name: Field required" in agent.error("show", name=None)
        assert agent.call("check", paths=path) == agent.call("check", paths=[path])
