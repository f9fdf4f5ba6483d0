"""The decision: suites, the gate, receipts and the record of experiments."""
