"""The pipe to the shim. Knows nothing of any tool."""
