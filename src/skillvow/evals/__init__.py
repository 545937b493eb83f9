"""Running and grading cases, and storing their results."""
