"""The `lsp` tool, and the commands that show and restart language servers."""
