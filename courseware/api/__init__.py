"""The REST API, and the personal tokens that open it."""
