"""Backing up a site, and restoring it on either deployment."""
