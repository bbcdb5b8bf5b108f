"""The verbs of the `heldout` command that use the database."""
