"""What can be read from source text alone. Synchronous and thread-safe; knows no language by name."""
