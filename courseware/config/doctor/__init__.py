"""The checks of `heldout doctor`: a module for each part, whose `check` yields findings."""
