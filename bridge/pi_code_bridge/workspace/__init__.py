"""Paths, files, configuration and processes. Knows nothing of syntax or servers."""
