"""Records shared by every layer. No I/O."""
