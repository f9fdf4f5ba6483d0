"""What a record shows: verifying, merging, evaluations and the ledger of looks."""
