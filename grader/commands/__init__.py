"""The verbs of the `heldout` command that need no database."""
