"""What only pi has: slash commands, settings menus, events and the Explorer."""
