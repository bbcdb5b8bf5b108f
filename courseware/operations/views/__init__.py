"""Pages for the administrator, and each person's own data."""
