"""Students' answers: attempts at assessments, and practice."""
