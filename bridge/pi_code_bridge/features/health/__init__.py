"""What is wrong with the project, and which of it is new."""
