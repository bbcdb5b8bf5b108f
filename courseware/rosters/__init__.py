"""People from other systems' rosters, and marks back in their formats."""
