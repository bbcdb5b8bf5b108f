"""People, their passwords and one-time sign-in codes."""
