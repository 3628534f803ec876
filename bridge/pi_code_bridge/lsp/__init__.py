"""Language servers. No protocol type leaves this package, and a server's trouble is a gap, never an exception."""
