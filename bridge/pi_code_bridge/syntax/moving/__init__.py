"""What a move must know of each language's text: imports, paths and dotted names that lead to or from what moves."""
