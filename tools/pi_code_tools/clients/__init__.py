"""The programs that call the tools: pi, the shell command and the MCP server."""
