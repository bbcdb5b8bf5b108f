"""Marking open answers by hand, overrides, and students' requests for a review."""
