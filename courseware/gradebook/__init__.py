"""Each student's mark for each assessment."""
