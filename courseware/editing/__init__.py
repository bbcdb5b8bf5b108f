"""Writing and importing content in the browser."""
