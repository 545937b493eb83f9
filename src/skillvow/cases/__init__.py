"""A skill's cases, read from the formats that people already have."""
