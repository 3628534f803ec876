"""From a task in words to the next few tool calls."""
