"""The public functions, one per command. This is the one place that wires providers in."""
