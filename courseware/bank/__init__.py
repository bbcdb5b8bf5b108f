"""Versioned questions with their variants, and versioned model tasks."""
