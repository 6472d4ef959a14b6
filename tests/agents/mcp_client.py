"""The real server as a subprocess, spoken to through the SDK's client."""

import contextlib
import json
import os

import mcp
from anyio.from_thread import start_blocking_portal

from tests.project import HARDWON

DRAFT = {
    "title": "The label printer rejects postcodes with a space",
    "problem_type": "integration_issue",
    "module": "labels",
    "severity": "high",
    "root_cause": "missing_validation",
    "resolution_type": "code_fix",
    "symptoms": ["PrinterError: PRN-77 malformed postcode"],
    "problem": "Parcels to Britain got no label.",
    "cause": "The printer's firmware splits its fields on white space.",
    "solution": "Strip the space from a postcode before printing it.",
}


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def attempt(self, tool, /, **arguments):
        """The client itself holds the result to the tool's output schema."""
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        result = self.attempt(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.attempt(tool, **arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    def pages(self, tool, /, **arguments):
        offset = 0
        while offset is not None:
            page = self.call(tool, **arguments, offset=offset)
            yield page
            offset = page["next_offset"]


@contextlib.contextmanager
def connected(folder, env=None, arguments=("mcp",), **options):
    server = mcp.StdioServerParameters(command=HARDWON, args=[*arguments], cwd=folder, env=os.environ | (env or {}))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(server, **options)) as client:
        yield Agent(portal, client)


@contextlib.contextmanager
def in_process(project):
    """The same server and client, without the seconds that a new interpreter takes."""
    from hardwon.agents.mcp.server import build_server

    client = mcp.Client(build_server(project.root))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
