"""Submissions to model tasks and their results."""
