"""Drift: every live run is an observation, five make a window, and windows raise alarms."""
