"""CONTRACT.md: its model, its readers, payloads, rules, boundaries and compatibility."""
