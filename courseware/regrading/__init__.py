"""Changing how work is marked after it was done: preview, apply and undo."""
