"""Course folders: load, validate, generate variants and export."""
