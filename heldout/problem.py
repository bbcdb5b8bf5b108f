class Problem(Exception):
    """The call could not do its job. The message says why, and what to do."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the cause is not in any line of code."""
        return [f"Heldout: {self}"]
