"""What each host will show its model: all its skills together, with settings, shadowing and budgets."""
