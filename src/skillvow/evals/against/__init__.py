"""`test --against`: the cases of today, on a skill as it was and as it is."""
