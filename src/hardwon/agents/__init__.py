"""What coding agents talk to: the hook, the MCP server, the installer and the skills."""
