"""The MCP server: the library's functions as tools for an agent."""
