"""What a person sets and is told: settings commands, status, notices and the Explorer subagent."""
