"""skillvow: contracts, routing, tests and evidence for AI agent skills.

The public API is `__all__`: one function per command. Each is imported on first use, because the hook starts this
package on every tool call of an agent.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillvow.api.handing import handoff_check, new
    from skillvow.api.maintaining import baseline, init, rename
    from skillvow.api.promising import contract_check, contract_diff, contract_draft, contract_show
    from skillvow.api.proving import check, docs, explain, verify
    from skillvow.api.reporting import report
    from skillvow.api.selecting import route, route_eval
    from skillvow.api.testing import drift, record, run, test
    from skillvow.core.errors import SkillvowError
    from skillvow.core.findings import Finding

__all__ = [
    "Finding",
    "SkillvowError",
    "baseline",
    "check",
    "contract_check",
    "contract_diff",
    "contract_draft",
    "contract_show",
    "docs",
    "drift",
    "explain",
    "handoff_check",
    "init",
    "new",
    "record",
    "rename",
    "report",
    "route",
    "route_eval",
    "run",
    "test",
    "verify",
]

_HOMES = {
    "api.maintaining": ("baseline", "init", "rename"),
    "api.proving": ("check", "docs", "explain", "verify"),
    "api.testing": ("drift", "run", "record", "test"),
    "api.promising": ("contract_check", "contract_diff", "contract_draft", "contract_show"),
    "api.handing": ("handoff_check", "new"),
    "api.selecting": ("route", "route_eval"),
    "api.reporting": ("report",),
    "core.errors": ("SkillvowError",),
    "core.findings": ("Finding",),
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"skillvow.{module}"), name)
    raise AttributeError(f"module 'skillvow' has no attribute '{name}'")
