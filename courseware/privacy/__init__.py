"""Everything that a site holds about one person: exporting it, and erasing it."""
