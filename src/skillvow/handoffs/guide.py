"""What an agent should settle with a skill's author before it writes an authoring handoff."""

from msgspec import Struct

from skillvow.handoffs.authoring_model import AuthoringHandoff, blank_handoff

_QUESTIONS = [
    "Which task comes up again and again, and what does a finished result look like? (skillContract)",
    "When should the skill be used, and which requests that sound alike are not for it? (useWhen, doNotUseWhen)",
    "What must it be given, how is it known to be done, and what does it do when it cannot finish? (skillContract)",
    "What is it called, where does it go, and who owns it? (assetGraph.skill)",
    "Which knowledge belongs in a shared context or lens, and does that file exist yet? (supportingAssets)",
    "Which sources have authority, and which of them did you really read? (sourceAuthorities)",
    "May it use the network, secrets or private data, and who has confirmed that? (securityDecisions)",
    "What can only be known at run time, and should it then ask, report, defer or stop? (runtimeUnknownHandling)",
    "What did the author confirm, what do you only propose, and what is still open? (currentUnderstanding)",
    "Which open questions block the work, which have a default that can be undone, and which can wait? (progression)",
]


class AuthoringGuide(Struct, frozen=True, tag_field="schema", tag="skillvow.guide.v1"):
    questions: list[str]
    handoff: AuthoringHandoff


def authoring_guide() -> AuthoringGuide:
    handoff = blank_handoff(
        path="skills/my-skill/SKILL.md",
        name="my-skill",
        task="The recurring task",
        result="The result",
        blocking=["The questions have not been settled with the author"],
    )
    return AuthoringGuide(_QUESTIONS, handoff)
