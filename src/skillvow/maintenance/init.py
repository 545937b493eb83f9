"""The config and the CI workflow that `init` writes."""

import json
import shlex

from msgspec import Struct

from skillvow.core.errors import SkillvowError

WORKFLOW = ".github/workflows/skillvow.yml"
CONFIG_TEXT = """\
# Settings for skillvow. Every key is optional.

# exclude = ["archive/**"]        # paths to leave out
# external = ["upstream-review"]  # skills that live elsewhere

# [rules]
# undocumented = "off"
"""


class InitResult(Struct, frozen=True, tag_field="schema", tag="skillvow.init.v1"):
    written: list[str]
    kept: list[str]
    baselined: int
    source: str | None
    """What the workflow installs skillvow from. None when it has to be given."""


def installed_from() -> str | None:
    """The URL that this copy was installed from, if another machine can reach it."""
    from importlib import metadata
    from urllib.request import url2pathname

    from skillvow.core.git import git

    try:
        origin = json.loads(metadata.distribution("skillvow").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    url, revision = origin.get("url", ""), origin.get("vcs_info", {}).get("commit_id")
    if revision:
        return f"git+{_without_password(url)}@{revision}"
    if not url.startswith("file://"):
        return _without_password(url) or None
    remote = (git(url2pathname(url.removeprefix("file://")), "remote", "get-url", "origin") or b"").decode().strip()
    return f"git+{_without_password(remote)}" if remote.startswith("https://") else url


def _without_password(url: str) -> str:
    import re

    return re.sub(r"^(https?://)[^/@]*@", r"\1", url)


def workflow_text(source: str | None, command: str) -> str:
    if source and (not source.isprintable() or "${{" in source):
        raise SkillvowError("--from takes a path or a URL")
    if source and source.startswith(("https://", "ssh://")) and not source.endswith((".whl", ".zip", ".tar.gz")):
        source = f"git+{source}"
    return f"""\
name: skillvow
on:
  push:
    branches: [main, master]
  pull_request:
permissions:
  contents: read
jobs:
  skills:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: |
          pip install {shlex.quote(source) if source else '"${{ vars.SKILLVOW_SOURCE }}"'}
      - run: skillvow {command} --format github
"""
