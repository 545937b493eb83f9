"""Inside the agent: the hook and the MCP server."""
