"""A rename's plan as a diff."""

import difflib

from skillvow.core import limits
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.maintenance.rename.plan import RenamePlan


def plan_diff(snapshot: Snapshot, plan: RenamePlan) -> str:
    lines = [f"rename {source} => {target}" for source, target in plan.moves.items()]
    lines += [f"link {plan.new_path(path)} -> {target}" for path, target in plan.links.items()]
    for path, new_content in plan.edits.items():
        old_content = snapshot.read(path, limits.PAYLOAD_BYTES)
        old_lines = decode(old_content, path, lossy=True).split("\n")
        new_lines = decode(new_content, path, lossy=True).split("\n")
        lines += difflib.unified_diff(old_lines, new_lines, f"a/{path}", f"b/{plan.new_path(path)}", lineterm="", n=0)
    return "\n".join(lines)
