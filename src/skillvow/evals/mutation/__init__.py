"""`mutate`: remove the instructions of a skill, and see whether its cases notice."""
