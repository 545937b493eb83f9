"""The ledger: which tests name a skill, what their runs showed, and whether that still holds."""
