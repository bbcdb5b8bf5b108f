"""Leaderboards for model tasks."""
