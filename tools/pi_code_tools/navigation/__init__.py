"""Navigation by name."""
