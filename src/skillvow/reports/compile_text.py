"""What `contract compile` prints."""

from collections.abc import Iterator

from skillvow.contracts.compile import ContractCompilation
from skillvow.core.text import count, printable


def compilation_lines(compilation: ContractCompilation) -> Iterator[str]:
    for rule in compilation.rules:
        yield printable(f"{compilation.path}:{rule.line}: {rule.text}")
        if rule.spans is None:
            yield printable(f"  no span: {rule.why}")
        elif rule.how == "none":
            yield printable(f"  {rule.spans}  (from the model)")
        else:
            yield printable(f"  {rule.spans}")
    compiled = [rule for rule in compilation.rules if rule.spans]
    if not compiled:
        yield "no spans to add"
    elif compilation.written:
        yield printable(f"added spans to {count(len(compiled), 'rule')} in {compilation.path}")
    else:
        yield f"--write adds spans to {count(len(compiled), 'rule')}"
