"""The `code_*` tools that describe code: resolve, inspect, graph and orientation."""
