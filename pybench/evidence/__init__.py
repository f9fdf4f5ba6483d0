"""What a record shows: verifying, merging, exposure, evaluations, comparisons and sweeps."""
