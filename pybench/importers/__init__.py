"""Readers of other people's files: weights, measurements, class lists and gradebooks."""
