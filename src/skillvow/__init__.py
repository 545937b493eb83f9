"""skillvow: contracts, routing, tests and evidence for AI agent skills.

The public API is `__all__`: one function per command. `skillvow.results` holds the types that they return. Each name
is imported on first use, because the hook starts this package on every tool call of an agent. A function gets its
check of argument types here, so the command line, which imports from `skillvow.api`, does not pay for it.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillvow.api.baseline import baseline
    from skillvow.api.check import check
    from skillvow.api.contract import contract_check, contract_compile, contract_diff, contract_draft, contract_show
    from skillvow.api.docs import docs
    from skillvow.api.drift import drift
    from skillvow.api.explain import explain
    from skillvow.api.handoff import handoff_check
    from skillvow.api.init import init
    from skillvow.api.list import list_skills
    from skillvow.api.mutate import mutate
    from skillvow.api.new import new
    from skillvow.api.record import record
    from skillvow.api.rename import rename
    from skillvow.api.report import report
    from skillvow.api.route import route, route_eval
    from skillvow.api.run import run
    from skillvow.api.show import show
    from skillvow.api.test import test
    from skillvow.api.verify import verify
    from skillvow.core.errors import SkillvowError
    from skillvow.core.findings import Finding

__all__ = [
    "Finding",
    "SkillvowError",
    "baseline",
    "check",
    "contract_check",
    "contract_compile",
    "contract_diff",
    "contract_draft",
    "contract_show",
    "docs",
    "drift",
    "explain",
    "handoff_check",
    "init",
    "list_skills",
    "mutate",
    "new",
    "record",
    "rename",
    "report",
    "route",
    "route_eval",
    "run",
    "show",
    "test",
    "verify",
]

_MODULES = {
    "Finding": "core.findings",
    "SkillvowError": "core.errors",
    "baseline": "api.baseline",
    "check": "api.check",
    "contract_check": "api.contract",
    "contract_compile": "api.contract",
    "contract_diff": "api.contract",
    "contract_draft": "api.contract",
    "contract_show": "api.contract",
    "docs": "api.docs",
    "drift": "api.drift",
    "explain": "api.explain",
    "handoff_check": "api.handoff",
    "init": "api.init",
    "list_skills": "api.list",
    "mutate": "api.mutate",
    "new": "api.new",
    "record": "api.record",
    "rename": "api.rename",
    "report": "api.report",
    "route": "api.route",
    "route_eval": "api.route",
    "run": "api.run",
    "show": "api.show",
    "test": "api.test",
    "verify": "api.verify",
}

if not TYPE_CHECKING:  # a type checker must not see this, or it would accept any name

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "results":
            return import_module("skillvow.results")
        if name not in _MODULES:
            raise AttributeError(f"module 'skillvow' has no attribute '{name}'")
        value = getattr(import_module(f"skillvow.{_MODULES[name]}"), name)
        if not isinstance(value, type):
            from skillvow.api.arguments import with_checked_arguments

            value = with_checked_arguments(value)
        return globals().setdefault(name, value)  # later lookups find this same object


def __dir__() -> list[str]:
    return [*__all__, "results"]
