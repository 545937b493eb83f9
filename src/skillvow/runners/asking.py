"""Starting a skill outright on a host where `/name` does not expand: the model is asked to load it."""

from collections.abc import Callable

from msgspec.structs import replace

from skillvow.core.protocols import Reply, Task
from skillvow.runners.base import never_loaded
from skillvow.runners.skill_names import folder_names, host_name


def asking_for_skill(run_turn: Callable[[Task], Reply], how: str) -> Callable[[Task], Reply]:
    """`how` ends the request, as in "with the skill tool". A turn in which the skill did not fire is an error.

    These hosts have no flag that adds to the system prompt, so a case's own goes before its first prompt.
    """

    def run_asking(task: Task) -> Reply:
        skill = task.skill if task.invoke else None
        name = host_name(skill, task) if skill else None
        folders = folder_names(task)
        parts = [
            task.agent.system_prompt if task.turn == 1 else "",
            f'First load the skill "{name}" {how}. Then follow it for this request:' if name else "",
            task.prompt,
        ]
        reply = run_turn(replace(task, prompt="\n\n".join(filter(None, parts))))
        reply = replace(reply, fired=tuple(folders.get(fired, fired) for fired in reply.fired))
        if skill is None or reply.error or skill.name in reply.fired:
            return reply
        failures = (call.result for call in reply.tools if call.failed and f'"{name}"' in call.input)
        reason = next(filter(None, failures), f"the agent was asked to load {name}, and did not")
        return replace(reply, error=never_loaded(reason))

    return run_asking
