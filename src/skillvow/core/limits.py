"""How much input skillvow takes. Below these limits, time and memory grow linearly."""

MIB = 1024 * 1024
SOURCE_BYTES = 4 * MIB
"""A skill, contract, table or config."""
PAYLOAD_BYTES = 32 * MIB
"""A payload, report or page."""
DEPTH = 100
YAML_NODES = 1_000_000
