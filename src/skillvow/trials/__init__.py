"""Running skills: cases, tiers, pipelines and drift."""
