"""Every tool, with what it may do. One that can write is never also the way to read, so hosts can allow the readers."""

from hardwon.agents.mcp import recalling
from hardwon.agents.mcp.tool import Tool

TOOLS = (Tool(recalling.recall, "Recall lessons"),)
