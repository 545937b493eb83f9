"""The HTML report: one file that holds its data, script and styles.

A repository's text reaches the page only as JSON, and the script puts it into the document only as text.
"""

import base64
import hashlib
from importlib.resources import files

import msgspec

from skillvow.core import state
from skillvow.reports.html.finding_lists import finding_lists
from skillvow.standing.report_data import ReportData

_SCRIPTS = (
    "elements.js",
    "findings.js",
    "graph.js",
    "plot.js",
    "runs.js",
    "mutation.js",
    "detail.js",
    "list.js",
    "page.js",
)


def render_page(data: ReportData) -> str:
    script = "\n".join(map(_template, _SCRIPTS))
    html = _template("page.html")
    html = html.replace("@STYLE@", _template("page.css"))
    html = html.replace("@DIGEST@", _script_digest(script))
    html = html.replace("@SCRIPT@", script)
    # The data goes in last, so that a repository's text is never taken for a placeholder.
    return html.replace("@DATA@", _embedded_json(data))


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _script_digest(script: str) -> str:
    """The page's Content-Security-Policy allows only the script that has this digest."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _embedded_json(data: ReportData) -> str:
    """Compact JSON without a literal "<", so that no text can close the element that holds it."""
    fields = msgspec.structs.asdict(data) | {"findings": finding_lists(data.findings)}
    compact = msgspec.json.format(state.encode(fields), indent=-1).decode()
    return compact.replace("<", "\\u003c")
