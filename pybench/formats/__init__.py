"""The bench's own files, with their versions and upgrades."""
