"""Analyses of runs: comparisons, sweeps, drift and advice. None of them changes a verdict."""
