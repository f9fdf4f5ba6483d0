"""The adaptation project: its assignment, requirements, transfer cases and marking."""
