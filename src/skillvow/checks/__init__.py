"""The static checks, a module for each, and the steps that finalise their findings."""
