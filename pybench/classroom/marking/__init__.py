"""Marking: checking submissions, the table of marks and each learner's report."""
