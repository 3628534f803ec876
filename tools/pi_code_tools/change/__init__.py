"""Impact, review, health and refactoring."""
