"""From a bug report, with its code, logs and tracebacks, to the functions that a fix would change."""
