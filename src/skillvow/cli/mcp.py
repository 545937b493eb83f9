from importlib.util import find_spec

import click

from skillvow.core.errors import SkillvowError


@click.command("mcp")
@click.argument("path", default=".", type=click.Path(readable=False))
def command(path: str) -> None:
    """Serve the read-only commands as MCP tools, over stdio.

    \b
    Example:
      claude mcp add skillvow -- skillvow mcp
    """
    if find_spec("mcp") is None:
        raise SkillvowError("this needs the `mcp` extra: install skillvow again with [mcp] after its name or path")
    from skillvow.integrations.mcp_server import serve

    serve(path)
