"""Files that the bench reads and writes."""
