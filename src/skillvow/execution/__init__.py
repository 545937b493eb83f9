"""A workspace, and one run of a skill in it."""
