"""The words in which the host table says what a host does: each `Oddity` of a skill has an `Effect`."""

from enum import Enum


class Oddity(Enum):
    """Something about a skill that hosts treat differently. The value completes "The skill ..."."""

    IN_GROUP = "is nested in a group folder"
    IN_SKILL = "lies inside another skill"
    IN_DOT_FOLDER = "is in a folder whose name starts with a dot"
    IN_SUBPROJECT = "belongs to a subfolder, and loads only when the agent works there"
    LINKED_FILE = "is a symlink to a file"
    BOM = "starts with a byte-order mark"
    NO_FRONTMATTER = "has no frontmatter"
    CLOSED_BY_DOTS = "closes its frontmatter with `...` and not with `---`"
    BROKEN_YAML = "has frontmatter that is not YAML"
    UNQUOTED_COLON = "has a one-line value with a colon that is YAML only in quotes"
    UNQUOTED_VALUE = "has a one-line value that is YAML only in quotes"
    UNINDENTED_LINE = "has a value in quotes or brackets whose later lines are not indented further than its key"
    DUPLICATE_KEY = "has a key twice"
    NO_NAME = "has no `name`"
    NAME_NOT_TEXT = "has a `name` that is not text"
    LONG_NAME = "has a name that is too long"
    SYMBOL_IN_NAME = "has a name that is not plain ASCII words"
    NAME_MISMATCH = "is not named as its folder is"
    NO_DESCRIPTION = "has no `description`"
    DESCRIPTION_NOT_TEXT = "has a `description` that reads as a YAML list or table, not text"
    LONG_DESCRIPTION = "has a description of more than 1,024 characters"
    HINT_NOT_TEXT = "has an `argument-hint` that reads as a YAML list or table, not text"
    TOOLS_NOT_TEXT = "has an `allowed-tools` that is neither text nor a list of texts"
    METADATA_NOT_A_MAPPING = "has a `metadata` that is not a mapping of keys to values"
    FLAG_NOT_BOOLEAN = "sets `disable-model-invocation` or `user-invocable` to neither `true` nor `false`"
    NO_IMPLICIT_INVOCATION = "sets `allow_implicit_invocation: false` in `agents/openai.yaml`"
    DASHES_IN_DESCRIPTION = "has `---` in its description"
    USER_ONLY = "sets `disable-model-invocation: true`"
    NOT_INVOCABLE = "sets `disable-model-invocation: true` and `user-invocable: false`"
    PATH_SCOPED = "sets `paths`"
    DOLLAR_DIGIT = "has `$` before a digit"
    BANG_BACKTICK = "has `!` before a backtick"


class Effect(Enum):
    """What a host does about an oddity. The value completes "The host ..."."""

    DROPS = "drops this skill"
    BLOCKS = "lets neither the user nor the model invoke it"
    WAITS = "loads it only when it works in that folder"
    HIDES = "does not list it"
    LISTS_NAME_ONLY = "lists it without its description"
    LISTS_FIRST_LINE = "lists the body's first line instead"
    LOSES_METADATA = "loses its metadata"
    KEEPS_LAST = "keeps the last"
    USES_FOLDER_NAME = "falls back on the folder's name"
    USES_BOTH_NAMES = "answers to both"
    USES_WRITTEN_NAME = "knows it by the name only"
    CUTS = "cuts it there"
    INSERTS_ARGUMENT = "replaces it with an argument"
    RUNS_SHELL = "can take it for a shell command"

    @property
    def stops_loading(self) -> bool:
        """Whether nobody can start the skill."""
        return self in (Effect.DROPS, Effect.BLOCKS)

    @property
    def stops_listing(self) -> bool:
        """Whether the model is not shown the skill."""
        return self.stops_loading or self is Effect.HIDES
