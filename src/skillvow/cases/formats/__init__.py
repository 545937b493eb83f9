"""One reader for each format of cases."""
