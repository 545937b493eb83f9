"""Following every way that a shell script can go, without running it.

Each command takes one state and gives the states that can come after it. An unknown program gives two: it passed, or it
failed. A shape that is not understood may have ended its shell with any status, so it can never help to show a gate.
"""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct, structs
from tree_sitter import Node

from skillvow.core import paths
from skillvow.standing.ci import invocation, syntax
from skillvow.standing.ci.alterations import alteration, could_alter
from skillvow.standing.ci.assignments import after_assignment, after_declaration, assigned_name, command_substitutions
from skillvow.standing.ci.conditions import holds
from skillvow.standing.ci.files import CiFiles, names_verify
from skillvow.standing.ci.model import UNKNOWN, Alteration, CannotFollowError, Job, Script
from skillvow.standing.ci.programs import Programs
from skillvow.standing.ci.shell_builtins import run_builtin
from skillvow.standing.ci.state import Flow, Function, State

_MAX_DEPTH = 40


class Place(Struct, frozen=True):
    script: Script
    row: int


class _ShellContext(Struct, frozen=True):
    script: Script
    tested: bool = False
    """In a condition, or before `&&` or `||`, where `set -e` has no effect."""
    depth: int = 0
    in_loop: bool = False
    in_function: bool = False

    def but(self, **changes: object) -> "_ShellContext":
        return structs.replace(self, **changes)


def _then(states: Iterable[State], step: Callable[[State], set[State]]) -> set[State]:
    """Takes the next step from each state that has not left."""
    after: set[State] = set()
    for state in states:
        after |= step(state) if state.flow is Flow.NEXT else {state}
    return after


class Shell:
    def __init__(self, files: CiFiles, job: Job, failing: str | None, spend: Callable[[], None]) -> None:
        """`verify` fails where it judges the path `failing`. With None, it always passes."""
        self._files = files
        self._job = job
        self._programs = Programs(files, job)
        self._failing = failing
        self._spend = spend
        self.calls: dict[str, Place] = {}
        """Where each path is verified."""
        self.doubts: dict[Place, str] = {}
        """What could not be followed, and the calls of `verify` that judge nothing."""
        self.alterations = set(job.alterations)
        """What the job has done to the checkout, on any of the ways that were followed so far."""

    def run(self, script: Script) -> set[State]:
        variables = dict(self._job.variables) | {"<checkout>": self._job.checkout}
        start = State(variables=frozenset(variables.items()), exported=frozenset(variables))
        return self._process(script, start, _ShellContext(script))

    def _process(self, script: Script, parent: State, context: _ShellContext) -> set[State]:
        start = State(
            errexit=script.errexit,
            pipefail=script.pipefail,
            variables=frozenset(item for item in parent.variables if item[0] in parent.exported),
            exported=parent.exported,
            arguments=script.arguments or (UNKNOWN,),
            verify_failed=parent.verify_failed,
        ).assign("PWD", script.folder)
        inner = _ShellContext(script, depth=context.depth + 1)
        return self._join(parent, self._script(start, inner), inner)

    def _script(self, state: State, context: _ShellContext) -> set[State]:
        root = syntax.parse(context.script.text)
        if broken := syntax.first_error(root):
            return self._give_up(broken, state, context, "this shell syntax")
        return self._block(root.children, state, context)

    def _join(self, parent: State, ends: set[State], context: _ShellContext) -> set[State]:
        """The parent's states after a child shell has ended."""
        ends = {after for end in ends for after in self._exit_trap(end, context)}
        return {parent.but(status=end.status, verify_failed=end.verify_failed) for end in ends}

    def _exit_trap(self, state: State, context: _ShellContext) -> set[State]:
        if not state.exit_trap:
            return {state}
        trap = _ShellContext(structs.replace(context.script, text=state.exit_trap), depth=context.depth + 1)
        ends = self._script(state.but(flow=Flow.NEXT, exit_trap=""), trap)
        if re.search(r"\bexit *($|[;\n}])", state.exit_trap):  # a bare `exit` in a trap keeps the earlier status
            return ends | {state}
        return {end if end.flow is Flow.EXIT else state for end in ends}

    def _give_up(self, node: Node, state: State, context: _ShellContext, what: str) -> set[State]:
        self.doubts.setdefault(Place(context.script, node.start_point[0]), f"could not follow {what}")
        return state.but(flow=Flow.EXIT).either_status()

    def _block(self, nodes: list[Node], state: State, context: _ShellContext) -> set[State]:
        states = {state}
        for node in nodes:
            if not node.is_named or node.type == "comment":
                continue
            if node.next_sibling is not None and node.next_sibling.type == "&":
                states = _then(states, lambda before: {before.but(status=0)})
            else:
                states = self._statement(node, states, context)
        return states

    def _statement(self, node: Node, states: set[State], context: _ShellContext) -> set[State]:
        try:
            chain = syntax.pipelines(node)
        except CannotFollowError as error:
            what = str(error)
            return _then(states, lambda state: self._give_up(node, state, context, what))
        for pipeline in chain:
            is_tested = context.tested or pipeline.negated or pipeline is not chain[-1]
            after: set[State] = set()
            for state in states:
                is_skipped = pipeline.operator == ("||" if state.status == 0 else "&&")
                if is_skipped or state.flow is not Flow.NEXT:
                    after.add(state)
                else:
                    after |= self._pipeline(pipeline, state, context.but(tested=is_tested))
            states = after
        return states

    def _pipeline(self, pipeline: syntax.ShellPipeline, state: State, context: _ShellContext) -> set[State]:
        is_compound = False
        if len(pipeline.commands) == 1:
            node = pipeline.commands[0]
            ends = self._command(node, state, context)
            is_compound = node.type.endswith("_statement") and not syntax.source(node).startswith("((")
        else:
            ends = {state.but(status=0)}
            for node in pipeline.commands:
                stage = self._subshell([node], state, context)
                ends = {_piped(before, end) for before in ends for end in stage}
        if pipeline.negated:
            return _then(ends, lambda end: {end.but(status=int(end.status == 0))})
        if context.tested or is_compound:
            return ends
        return _then(ends, lambda end: {end.but(flow=Flow.EXIT) if end.errexit and end.status else end})

    def _subshell(self, nodes: list[Node], state: State, context: _ShellContext) -> set[State]:
        inner = context.but(in_loop=False, depth=context.depth + 1)
        if len(nodes) == 1:
            ends = self._statement(nodes[0], {state.but(exit_trap="")}, inner)
        else:
            ends = self._block(nodes, state.but(exit_trap=""), inner)
        untrapped = {end.but(exit_trap="") for end in ends}  # bash skips the trap of some stages of a pipe
        return self._join(state, ends | untrapped, inner)

    def _command(self, node: Node, state: State, context: _ShellContext) -> set[State]:
        self._spend()
        try:
            if context.depth > _MAX_DEPTH:
                raise CannotFollowError("calls that nest this deeply")
            return self._dispatch(node, state, context.but(depth=context.depth + 1))
        except CannotFollowError as error:
            return self._give_up(node, state, context, str(error))

    def _dispatch(self, node: Node, state: State, context: _ShellContext) -> set[State]:
        match node.type:
            case "command":
                return self._simple(node, state, context)
            case "test_command":
                return self._words(syntax.expand(_test_words(node), state.visible()), node, state, context)
            case "variable_assignment":
                return self._assignment(node, state, context)
            case "variable_assignments" | "declaration_command" | "unset_command":
                return {after_declaration(node, state, in_function=context.in_function)}
            case "subshell":
                return self._subshell(node.children, state, context)
            case "compound_statement" if node.children[0].type == "{":
                return self._block(node.children, state, context)
            case "if_statement":
                return self._if(node.children, state, context)
            case "case_statement":
                return self._case(node, state, context)
            case "for_statement" | "while_statement":
                return self._loop(node, state, context)
            case "function_definition":
                name = syntax.source(node.child_by_field_name("name"))
                function = Function(node.children_by_field_name("body")[0], context.script)
                return {state.but(status=0, functions=frozenset((dict(state.functions) | {name: function}).items()))}
        raise CannotFollowError("this kind of statement")

    def _assignment(self, node: Node, state: State, context: _ShellContext) -> set[State]:
        """`out=$(command)` has the command's status. Shells differ on whether `set -e` holds inside it."""
        assigned = after_assignment(node, state)
        substitutions = command_substitutions(node)
        if not substitutions or UNKNOWN not in syntax.value(node.child_by_field_name("value"), state.visible()):
            return {assigned.but(status=0)}
        ends: set[State] = set()
        for start in {state, state.but(errexit=False)}:
            ends |= self._subshell(substitutions[-1].children, start, context)
        return {assigned.but(status=end.status, verify_failed=end.verify_failed) for end in ends}

    def _if(self, nodes: list[Node], state: State, context: _ShellContext) -> set[State]:
        types = [node.type for node in nodes]
        then = types.index("then")
        clauses = [node for node in nodes if node.type in ("elif_clause", "else_clause")]
        body = [node for node in nodes[then:] if node not in clauses]

        def branch(tested: State) -> set[State]:
            if tested.status == 0:
                return self._block(body, tested, context)
            if not clauses:
                return {tested.but(status=0)}
            if clauses[0].type == "else_clause":
                return self._block(clauses[0].children, tested, context)
            return self._if([*clauses[0].children, *clauses[1:]], tested, context)

        return _then(self._block(nodes[:then], state, context.but(tested=True)), branch)

    def _case(self, node: Node, state: State, context: _ShellContext) -> set[State]:
        subject = syntax.value(node.child_by_field_name("value"), state.visible())
        ends: set[State] = set()
        for item in (child for child in node.children if child.type == "case_item"):
            if item.children[-1].type in (";&", ";;&"):
                raise CannotFollowError("a case that falls through")
            patterns = item.children_by_field_name("value")
            body = [child for child in item.named_children if child not in patterns and child.type != "comment"]
            matches = {_case_matches(subject, pattern, state) for pattern in patterns}
            if matches != {False}:
                ends |= self._block(body, state, context) if body else {state.but(status=0)}
            if True in matches:
                return ends
        return ends | {state.but(status=0)}

    def _loop(self, node: Node, state: State, context: _ShellContext) -> set[State]:
        body = node.children_by_field_name("body")[0].children
        inner = context.but(in_loop=True)
        name = syntax.source(node.child_by_field_name("variable"))
        items = syntax.expand(node.children_by_field_name("value"), state.visible())

        def turn(before: State, item: str) -> set[State]:
            ends = self._block(body, before.assign(name, item), inner)
            return {end.but(flow=Flow.NEXT) if end.flow is Flow.CONTINUE else end for end in ends}

        states = {state}
        if items and not re.search(f"[*?{{{UNKNOWN}]", "".join(items)):
            for item in items:
                running = {before for before in states if before.flow is Flow.NEXT}
                states = (states - running).union(*(turn(before, item) for before in running))
        else:  # it may turn any number of times
            condition = node.children_by_field_name("condition")
            pending = [state]
            states = set()
            while pending:
                before = pending.pop()
                for tested in self._block(condition, before, context.but(tested=True, in_loop=False)):
                    fresh = _then({tested}, lambda start: turn(start, UNKNOWN)) - states
                    pending += [end for end in fresh if end.flow is Flow.NEXT]
                    states |= fresh | _then({tested}, lambda end: {end.but(status=0)})
        return {end.but(flow=Flow.NEXT) if end.flow is Flow.BREAK else end for end in states}

    def _simple(self, node: Node, state: State, context: _ShellContext) -> set[State]:
        nodes = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        words = syntax.expand(nodes, state.visible())
        if not words:
            return state.either_status()
        prefixes = [child for child in node.children if child.type == "variable_assignment"]
        inner = state
        for prefix in prefixes:
            inner = after_assignment(prefix, inner).but(exported=inner.exported | {assigned_name(prefix)})
        ends = self._words(words, node, inner, context)
        for name in map(assigned_name, prefixes):
            ends = {end.assign(name, state.visible().get(name, UNKNOWN)) for end in ends}
        return ends

    def _words(self, words: list[str], node: Node, state: State, context: _ShellContext) -> set[State]:
        if function := dict(state.functions).get(words[0]):
            inner = context.but(script=function.script, in_function=True, in_loop=False)
            start = state.but(arguments=(state.arguments[0], *words[1:]), hidden=frozenset())
            return {_back_in(state, end) for end in self._command(function.body, start, inner)}
        match words:
            case ["exec"]:
                return {state.but(status=0)}
            case ["exec", *command]:
                return {end.but(flow=Flow.EXIT, exit_trap="") for end in self._program(command, node, state, context)}
            case ["command" | "time", name, *rest] if not name.startswith("-"):
                return self._words([name, *rest], node, state, context)
            case ["cd" | "pushd", *given]:
                return self._change_folder(given, state)
            case ["source" | ".", path] if path.endswith("/activate"):
                return state.either_status()
            case ["source" | ".", *given]:
                script = self._programs.sourced(given, state.folder)
                inner = context.but(script=script, in_function=True, in_loop=False)
                return set(map(_returned, self._script(state, inner)))
            case ["break" | "continue", *_] if not context.in_loop:
                raise CannotFollowError(f"`{words[0]}` outside a loop")
            case ["return", *_] if not context.in_function:
                raise CannotFollowError("`return` outside a function")
        return run_builtin(words, state) or self._program(words, node, state, context)

    def _change_folder(self, given: list[str], state: State) -> set[State]:
        if len(given) != 1 or UNKNOWN in given[0] or given[0].startswith(("-", "~")):
            return state.assign("PWD", UNKNOWN).either_status()
        folder = paths.join(state.folder, given[0])
        moved = state.assign("PWD", folder).but(status=0)
        path = self._job.repository_path(folder)
        if path == "" or (path is not None and self._files.snapshot.is_folder(path)):
            return {moved}
        return {moved, state.but(status=1)}

    def _program(self, words: list[str], node: Node, state: State, context: _ShellContext) -> set[State]:
        place = Place(context.script, node.start_point[0])
        words = invocation.launched(words)
        if altered := alteration(words, state.folder, self._job):
            self.alterations.add(altered)
        try:
            if invocation.is_verify(words):
                self._require_unaltered(words)
                return self._verify(invocation.verified_path(words, state.folder, self._job), place, state)
            scripts = self._programs.scripts(words, state, context.script)
            if scripts is None and names_verify(" ".join(words)):
                raise CannotFollowError("the program that starts `verify`")
            if scripts is None:
                return state.either_status()
            states = {state.but(status=0)}
            for script in scripts:
                passing = {before for before in states if before.status == 0}
                states = (states - passing).union(*(self._child(script, before, context) for before in passing))
            return states
        except invocation.NoGateError as error:
            self.doubts.setdefault(place, str(error))
        except CannotFollowError as error:
            self.doubts.setdefault(place, f"could not follow {error}")
        return state.either_status()

    def _require_unaltered(self, verify: list[str]) -> None:
        if Alteration.FILES in self.alterations:
            raise invocation.NoGateError(Alteration.FILES.value)
        if Alteration.BASELINE in self.alterations and "--no-baseline" not in verify:
            raise invocation.NoGateError(Alteration.BASELINE.value)

    def _child(self, script: Script, state: State, context: _ShellContext) -> set[State]:
        if not self._files.could_verify(script.text) and not could_alter(script.text):
            return state.either_status()
        return self._process(script, state, context)

    def _verify(self, path: str, place: Place, state: State) -> set[State]:
        self.calls.setdefault(path, place)
        if self._failing is None:
            return {state.but(status=0)}
        if paths.within(self._failing, path):
            return {state.but(status=1, verify_failed=True)}
        return state.either_status()


def _piped(before: State, stage: State) -> State:
    status = before.status if before.pipefail and stage.status == 0 else stage.status
    return before.but(status=status, verify_failed=before.verify_failed or stage.verify_failed)


def _returned(state: State) -> State:
    return state.but(flow=Flow.NEXT) if state.flow is Flow.RETURN else state


def _back_in(caller: State, end: State) -> State:
    """The caller's state after a function has ended."""
    for name, value in end.hidden:
        end = end.assign(name, value)
    return _returned(end).but(arguments=caller.arguments, hidden=caller.hidden)


def _test_words(node: Node) -> list[Node]:
    if node.type == "test_command" or node.type.endswith("_expression"):
        return [word for child in node.children for word in _test_words(child)]
    return [node]


def _case_matches(subject: str, pattern: Node, state: State) -> bool | None:
    if syntax.source(pattern) == "*":
        return True
    return holds([subject, "=", syntax.value(pattern, state.visible())])
