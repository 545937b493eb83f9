"""Composes every static audit into `check`."""
