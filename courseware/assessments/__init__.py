"""What is set, for whom, when and under which rules."""
