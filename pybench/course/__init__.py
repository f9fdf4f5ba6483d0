"""The course: comparisons, sweeps, evaluations, the project and the studio."""
