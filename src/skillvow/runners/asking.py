"""Starting a skill outright on a host where `/name` does not expand: the model is asked to load it."""

from collections.abc import Callable

from msgspec.structs import replace

from skillvow.core.protocols import Reply, Task
from skillvow.runners.base import never_loaded


def asking_for_skill(run_turn: Callable[[Task], Reply], how: str) -> Callable[[Task], Reply]:
    """`how` ends the request, as in "with the skill tool". A turn in which the skill did not fire is an error.

    These hosts have no flag that adds to the system prompt, so a case's own goes before its first prompt.
    """

    def run_asking(task: Task) -> Reply:
        name = task.skill.name if task.skill and task.invoke else None
        parts = [
            task.agent.system_prompt if task.turn == 1 else "",
            f'First load the skill "{name}" {how}. Then follow it for this request:' if name else "",
            task.prompt,
        ]
        reply = run_turn(replace(task, prompt="\n\n".join(filter(None, parts))))
        if name is None or reply.error or name in reply.fired:
            return reply
        failures = (call.result for call in reply.tools if call.failed and f'"{name}"' in call.input)
        reason = next(filter(None, failures), f"the agent was asked to load {name}, and did not")
        return replace(reply, error=never_loaded(reason))

    return run_asking
