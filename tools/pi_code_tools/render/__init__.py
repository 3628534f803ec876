"""How answers are laid out and worded."""
