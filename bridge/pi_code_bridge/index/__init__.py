"""What is kept of each file between calls and between runs. It knows no grammar and no server."""
