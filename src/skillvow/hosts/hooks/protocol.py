"""What a hook host provides, and the event and the reply that are the same for every host."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto

JsonObject = dict[str, object]


class EventKind(Enum):
    PROMPT = auto()
    """The user sent a prompt, which begins a turn and may start skills."""
    SKILL_START = auto()
    """Skills start in some other way, as by a tool call."""
    TOOL_CALL = auto()
    """Any other tool is about to run."""
    STOP = auto()
    """The agent wants to end its turn."""
    SESSION_END = auto()


class HookEvent:
    """What a host reported. A field is empty when it does not apply to the kind, or when the host does not send it."""

    def __init__(
        self,
        kind: EventKind,
        *,
        host: str,
        session_id: str,
        cwd: str,
        prompt: str = "",
        skills: Sequence[str] = (),
        tool: str = "",
        written_paths: Sequence[str] = (),
        answer: str = "",
        model: str = "",
        is_task_report: bool = False,
        has_background_tasks: bool = False,
    ) -> None:
        self.kind = kind
        self.host = host
        """The host's name, which a drift observation records as its runner."""
        self.session_id = session_id
        self.cwd = cwd
        self.prompt = prompt
        self.skills = skills
        """What may be starting: each is a name or the path of a SKILL.md. Those that match no skill are ignored."""
        self.tool = tool
        self.written_paths = written_paths
        """The files that the tool call would write, joined to `cwd`."""
        self.answer = answer
        """The agent's last message, at a stop."""
        self.answer_repeats_earlier = False
        """After a blocked stop, `answer` begins with the answer that was blocked."""
        self.model = model
        self.is_task_report = is_task_report
        """The prompt is the host's report that a background task has ended."""
        self.has_background_tasks = has_background_tasks
        """At a stop: the agent will go on when they end."""


class ReplyKind(Enum):
    CONTEXT = auto()
    """Tell the agent."""
    NOTICE = auto()
    """Tell the user."""
    WARNING = auto()
    """Let the tool call run, and tell both."""
    DENY = auto()
    """Refuse the tool call."""
    BLOCK_STOP = auto()
    """Make the agent go on working."""


class HookReply:
    def __init__(self, kind: ReplyKind, text: str) -> None:
        self.kind = kind
        self.text = text


class HookHost(ABC):
    name: str
    """As `init --hooks` takes it."""
    title: str
    settings_path: str
    """The JSON file in the repository that lists its hooks."""
    allows_comments = False
    """Whether the host reads that file with comments in it."""
    install_note: str | None = None
    """What the user must still do after the hook is installed."""

    @abstractmethod
    def recognises(self, payload: JsonObject) -> bool:
        """Whether this host sent the payload."""

    @abstractmethod
    def parse(self, payload: JsonObject) -> HookEvent | None:
        """The event, or None for one that skillvow has no use for. A malformed payload raises `ValueError`."""

    @abstractmethod
    def render(self, reply: HookReply, payload: JsonObject) -> JsonObject:
        """The reply to this payload, in the host's own form."""

    @abstractmethod
    def settings(self, command: str) -> JsonObject:
        """A settings file that only runs this command. Its key `hooks` maps each event's name to a list of entries."""

    @abstractmethod
    def commands_in(self, entry: object) -> list[str]:
        """The commands that one such entry runs. The entry comes from the user's file, so it may have any shape."""

    def upgraded(self, entry: object, old_command: str, command: str) -> list[object]:
        """What replaces an entry, which an earlier release may have written."""
        return [entry]


def string_at(value: object, key: str) -> str:
    """The string under a key of a JSON object, or "" if there is none.

    >>> string_at({"cwd": "/repo"}, "cwd"), string_at({"cwd": 1}, "cwd"), string_at(None, "cwd")
    ('/repo', '', '')
    """
    if not isinstance(value, dict):
        return ""
    member = value.get(key)
    return member if isinstance(member, str) else ""
