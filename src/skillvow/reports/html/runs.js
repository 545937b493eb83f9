// Kept runs and mutation verdicts.
