"""Which skills apply to a task, and why: by trigger table, or by description."""
