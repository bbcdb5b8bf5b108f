"""Projects: files from a student or a team, marked against criteria."""
