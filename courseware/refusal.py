"""The one way in which a service says no."""


class Refused(Exception):
    """Nothing was changed. The message tells the user why, and what to do."""
