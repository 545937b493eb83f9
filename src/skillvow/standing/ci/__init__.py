"""CI gates: jobs that run `skillvow verify` and can fail. A gate is read by what it runs, never by its name."""
