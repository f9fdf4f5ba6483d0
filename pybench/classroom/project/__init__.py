"""The adaptation project: its assignment, requirements, decision and transfer cases."""
