"""Changing marks after the fact, with a preview and an undo."""
