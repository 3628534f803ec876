"""The project as a whole: its modules, who imports whom, its tests and its instruction files."""
