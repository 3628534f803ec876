"""Finding code by text, by structure and by meaning."""
