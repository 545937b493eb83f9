"""Sentences about the files that a skill reads and writes."""

from msgspec import Struct

from skillvow.contracts.model import Contract, ContractRule


class FileRule(Struct, frozen=True):
    description: str
    """What the sentence became, or what covers it, as `contract show` prints it."""
    covered: bool = False


def compile_file_rule(contract: Contract, rule: ContractRule) -> FileRule | None:
    """None for a sentence that is not about files, or that cannot be read whole."""
    return None
