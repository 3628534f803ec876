"""The `lsp` tool."""
