"""From a task in words to the next few things to find out."""
