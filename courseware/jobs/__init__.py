"""All background work. The database is the truth, and the broker only wakes workers."""
