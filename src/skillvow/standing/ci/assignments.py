"""What assignments and declarations do to a shell's variables."""

from tree_sitter import Node

from skillvow.standing.ci import syntax
from skillvow.standing.ci.model import UNKNOWN, CannotFollowError
from skillvow.standing.ci.state import State


def assigned_name(assignment: Node) -> str:
    return syntax.source(assignment.child_by_field_name("name")).partition("[")[0]


def after_assignment(assignment: Node, state: State) -> State:
    name = assigned_name(assignment)
    if not syntax.source(assignment).startswith(name + "="):
        return state.assign(name, UNKNOWN)
    return state.assign(name, syntax.value(assignment.child_by_field_name("value"), state.visible()))


def after_declaration(node: Node, state: State, *, in_function: bool) -> State:
    """The state after `export`, `local`, `unset` and the like, which hide the status of a `$(...)`."""
    keyword = node.children[0].type
    if keyword == "local" and not in_function:
        return state.but(status=1)
    for child in node.named_children:
        name = syntax.source(child)
        if child.type == "variable_assignment":
            name = assigned_name(child)
        elif child.type != "variable_name":
            raise CannotFollowError("this declaration")
        is_local = keyword in ("local", "declare", "typeset") and in_function
        if is_local and name not in dict(state.hidden):
            state = state.but(hidden=state.hidden | {(name, state.visible().get(name, UNKNOWN))})
        if child.type == "variable_assignment":
            state = after_assignment(child, state)
        elif keyword == "unset" or is_local:
            state = state.assign(name, "")
        if keyword == "export":
            state = state.but(exported=state.exported | {name})
    if node.type == "variable_assignments" and command_substitutions(node):
        raise CannotFollowError("several assignments with a command in them")
    return state.but(status=0)


def command_substitutions(node: Node) -> list[Node]:
    if node.type == "command_substitution":
        return [node]
    return [found for child in node.named_children for found in command_substitutions(child)]
