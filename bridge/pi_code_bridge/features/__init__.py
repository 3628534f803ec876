"""The jobs that tools ask for. Each returns records, and names no tool."""
