"""Grading as a plain library: questions, model tasks and the sandbox they run in."""
