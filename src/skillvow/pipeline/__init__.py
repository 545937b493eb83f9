"""`skillvow run`: a chain of skills, each held to its contract."""
