"""What the model and the user call: tools, commands and their renderers."""
