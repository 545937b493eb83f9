"""How much input skillvow takes. Below these limits, time and memory grow linearly."""

MIB = 1024 * 1024
SOURCE_BYTES = 4 * MIB
"""A skill, contract, table or config."""
PAYLOAD_BYTES = 32 * MIB
"""A payload, report or page."""
DEPTH = 100
YAML_NODES = 1_000_000
MARKDOWN_MARKS = 250_000
"""Line ends and marks such as `*`, `|` and `- ` in one text. Each may become a block, a link or a finding."""
MENTIONS = 100_000
"""Words in one file that may name a skill, such as `/review`."""
SCHEMA_NODES = 250_000
"""The subschemas of a schema, once its `$ref`s expand."""
CHECK_BYTES = 512 * MIB
CHECK_SECONDS = 2
"""For one CEL check, validation or comparison of schemas. The next two add to these by the size of the data."""
CHECK_BYTES_PER_BYTE = 32
CHECK_SECONDS_PER_MIB = 1
CONTRACT_SECONDS = 1.5
"""Once the checks of one payload, or of one contract's examples, have taken this long in all, no other starts."""
