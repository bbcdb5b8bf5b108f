"""Settings, URLs and the `heldout` command."""
