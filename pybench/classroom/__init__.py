"""What a course needs: the learner's project, and marking it."""
