"""What skillvow asks of a model. The implementations are in `providers` and `runners`."""

from collections.abc import Sequence
from typing import Literal, Protocol

from msgspec import Struct

Relation = Literal["contradiction", "entailment", "neutral"]


class Similarity(Protocol):
    @property
    def method(self) -> str:
        """What to call it in a report."""

    @property
    def is_on_disk(self) -> bool:
        """Whether the model loads with no download."""

    def scores(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        """How alike each text is to each of the others, up to 1."""


class Inference(Protocol):
    def relation(self, premise: str, hypothesis: str) -> tuple[Relation, float]:
        """The most likely relation between the two texts, and its probability."""


class OfferedSkill(Struct, frozen=True):
    """A skill as an agent sees it."""

    name: str
    description: str
    path: str


class AgentSettings(Struct, frozen=True, kw_only=True):
    """What a case asks of the agent's program. A runner keeps those that its host has."""

    max_turns: int | None = None
    may_run_out_of_turns: bool = False
    """Whether a run that uses up its turns is graded on what it did, and is no error."""
    timeout: float | None = None
    allowed_tools: tuple[str, ...] | None = None
    system_prompt: str = ""
    """Added to the host's own."""
    env: dict[str, str] = {}


class Task(Struct, frozen=True):
    prompt: str
    folder: str
    """A scratch copy of the repository, never the user's work tree."""
    skill: OfferedSkill | None = None
    invoke: bool = False
    """Whether to start the skill outright, or leave the choice to the agent."""
    offered: tuple[OfferedSkill, ...] = ()
    """The skills that the agent may choose from."""
    plugins: tuple[str, ...] = ()
    """The roots of the plugins to load."""
    attempt: int = 1
    """Counts the tries of one pipeline step."""
    run: int = 1
    """Counts the runs of one case."""
    follow_ups: tuple[str, ...] = ()
    """The user's later turns, in the same conversation."""
    turn: int = 1
    """Counts the turns of the conversation. `prompt` is that of this turn."""
    agent: AgentSettings = AgentSettings()


class ToolCall(Struct, frozen=True, omit_defaults=True):
    name: str
    input: str
    whole: bool = False
    """Whether `input` is known to be complete. Older recordings kept only its start."""
    result: str | None = None
    """None if the host does not tell."""
    failed: bool = False


class Reply(Struct, frozen=True, omit_defaults=True):
    answer: str = ""
    tools: tuple[ToolCall, ...] = ()
    fired: tuple[str, ...] = ()
    """The names of the skills that the agent started."""
    tokens: int = 0
    cost: float | None = None
    model: str = ""
    error: str | None = None
    outside: bool = False
    """The error is not the skill's fault, such as no login or a rate limit."""
    messages: tuple[str, ...] = ()
    """All that the agent said, with the answer last. Empty if the host tells only the answer."""
    model_turns: int | None = None
    """How often the model was asked."""
    seconds: float | None = None
    turns: tuple["Reply", ...] = ()
    """Each turn alone, if there were several. The other fields then cover them all, and `answer` is the last."""
    refused: tuple[str, ...] = ()
    """The tools whose calls the host did not permit."""
    out_of_turns: bool = False


class Runner(Protocol):
    skills_dir: str | None
    """Where its host looks for skills. These three attributes come from its line in `runner_table`."""
    observes: bool
    """Whether it can tell which tools were called and which skills fired."""
    loads_plugins: bool
    """Whether it loads the plugins in `Task.plugins`."""

    def run(self, task: Task) -> Reply: ...


class Judgement(Struct, frozen=True):
    met: bool | None
    """None when the judge gave no usable answer."""
    reason: str
    quote: str = ""


class Judge(Protocol):
    def judge(self, criterion: str, material: str) -> Judgement:
        """Raises if the model cannot be reached."""
