"""The settings in `skillvow.toml`, or under `[tool.skillvow]` in `pyproject.toml`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct

from skillvow.core.runner_table import RUNNER_KINDS

LevelSetting = Literal["fail", "warn", "note", "off"]
HostName = Literal["claude", "codex", "gemini", "cursor", "copilot", "opencode", "kiro"]
Seconds = Annotated[float, Meta(gt=0, le=1_000_000)]

if TYPE_CHECKING:
    RunnerName = str
else:
    RunnerName = Literal[tuple(RUNNER_KINDS)]  # a type checker cannot read a computed Literal, but msgspec can


class ConfigTable(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One table of the config."""


class FileRunner(ConfigTable, frozen=True):
    glob: str
    command: Annotated[tuple[str, ...], Meta(min_length=1)]


class TestsConfig(ConfigTable, frozen=True):
    runners: tuple[FileRunner, ...] = ()
    bind: tuple[str, ...] = ()
    timeout: Seconds = 600
    inputs: tuple[str, ...] = ()
    discover: bool = True
    """Whether a test file is bound by being inside a skill, or by being named for one."""


class UsedConfig(ConfigTable, frozen=True):
    surfaces: tuple[str, ...] = ()
    manifests: bool = True
    listed: bool = False
    """Whether a skill is used if a host loads it or a catalogue publishes it."""


class ContractsConfig(ConfigTable, frozen=True):
    placeholders: dict[str, str] = {}
    derive: bool = True
    """Whether rules in prose are compiled into checks."""
    judge: Literal["marked", "all"] = "marked"
    """Which rules `test` and `run` put to the judge: those with a `judge` span, or also those with no check."""


class CitationsConfig(ConfigTable, frozen=True):
    site: str | None = None
    paths: tuple[str, ...] = ()
    floor: tuple[str, ...] | None = None
    tiers: tuple[str, ...] = ()
    health: tuple[str, ...] | None = None
    identity: tuple[str, ...] | None = None
    commerce: tuple[str, ...] | None = None
    timeout: Seconds = 10


class SemanticConfig(ConfigTable, frozen=True):
    enabled: bool = True
    model: str = "Xenova/all-MiniLM-L6-v2"
    inference_model: str = "cross-encoder/nli-MiniLM2-L6-H768"


class Conditions(ConfigTable, frozen=True, rename="camel"):
    """The conditions of a trigger table's row."""

    cmis_min: int | float | None = None
    cmis_max: int | float | None = None
    das_min: int | float | None = None
    das_max: int | float | None = None
    profile_in: tuple[str, ...] | None = None
    risk_in: tuple[str, ...] | None = None
    blast_radius_in: tuple[str, ...] | None = None
    complexity_not_in: tuple[str, ...] | None = None
    flags_all: tuple[str, ...] | None = None


class NeverRule(ConfigTable, frozen=True):
    skills: tuple[str, ...]
    when: Conditions


class RoutingConfig(ConfigTable, frozen=True):
    never: tuple[NeverRule, ...] = ()
    signals: str = "skill-signals.toml"


class RunnerSettings(ConfigTable, frozen=True):
    """`[runner]` or `[judge]`. Its JSON is hashed into evidence and recordings.

    Renaming or moving a field makes those stale. A new field needs a default, which is left out of the JSON.
    """

    kind: RunnerName
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    timeout: Seconds = 600
    max_turns: Annotated[int, Meta(ge=1)] = 50
    max_tokens: int | None = None
    price: tuple[float, float] | None = None
    """Dollars for a million input tokens, and for a million output tokens."""
    body: dict[str, Any] = {}
    """More fields for each request of the `openai` runner."""
    headers: dict[str, str] = {}
    headers_env: dict[str, str] = {}
    """Headers that hold a secret, each with the name of the variable that has its value."""
    tools: bool = True

    @property
    def observes(self) -> bool:
        """Whether the runner can tell which tools were called and which skills fired."""
        if self.kind == "openai" and not self.tools:
            return False
        return RUNNER_KINDS[self.kind].observes

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        if self.price is None:
            return None
        input_price, output_price = self.price
        return (input_tokens * input_price + output_tokens * output_price) / 1e6


class HooksConfig(ConfigTable, frozen=True):
    guard: Literal["deny", "warn", "off"] = "deny"


class Config(ConfigTable, frozen=True):
    exclude: tuple[str, ...] = ()
    external: tuple[str, ...] = ()
    hosts: tuple[HostName, ...] = ()
    pages: str = "docs/skills"
    rules: dict[str, LevelSetting | dict[str, LevelSetting]] = {}
    """`code = level`, or `glob = {code = level}`."""
    runner: RunnerSettings | None = None
    judge: RunnerSettings | None = None
    hooks: HooksConfig = HooksConfig()
    routing: RoutingConfig = RoutingConfig()
    citations: CitationsConfig = CitationsConfig()
    semantic: SemanticConfig = SemanticConfig()
    contracts: ContractsConfig = ContractsConfig()
    tests: TestsConfig = TestsConfig()
    used: UsedConfig = UsedConfig()
