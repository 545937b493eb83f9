"""What each agent host does with skills and hooks, as typed data."""
