"""`skillvow run`: a chain of skills, each checked against its contract."""
