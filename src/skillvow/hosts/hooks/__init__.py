"""How each host talks to a hook: one file for each host, `protocol.py` for what it must provide, and `table.py`.

The hook imports this package on every tool call of an agent, so nothing here imports `typing`, `dataclasses` or
msgspec at the top of a file.
"""
