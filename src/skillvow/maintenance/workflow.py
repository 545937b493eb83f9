"""The GitHub workflow that `init` writes, and where it installs skillvow from."""

import json
import re
import shlex
from typing import Any

from skillvow.core.errors import SkillvowError
from skillvow.core.git import git

WORKFLOW = ".github/workflows/skillvow.yml"
_ARCHIVE_SUFFIXES = (".whl", ".zip", ".tar.gz")


def workflow_text(source: str | None, command: str) -> str:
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
          pip install {_pip_argument(source)}
      - run: skillvow {command} --format github
"""


def _pip_argument(source: str | None) -> str:
    if not source:
        return '"${{ vars.SKILLVOW_SOURCE }}"'
    if not source.isprintable() or "${{" in source:  # a new line or an expression would be read as part of the workflow
        raise SkillvowError("--from takes a path or a URL")
    is_git_url = source.startswith(("https://", "ssh://")) and not source.endswith(_ARCHIVE_SUFFIXES)
    if is_git_url:
        return shlex.quote(f"git+{source}")
    return shlex.quote(source)


def needs_another_source(source: str | None) -> bool:
    """Whether the source is unknown, or is a file URL, which only this machine can read."""
    return source is None or source.startswith(("file:", "git+file:"))


def installed_from() -> str | None:
    """The URL that this copy was installed from. For a local clone, it is that of the clone's HTTPS remote, if any."""
    from urllib.request import url2pathname

    origin = _install_record()
    url: str = origin.get("url", "")
    commit = origin.get("vcs_info", {}).get("commit_id")
    if commit:
        return f"git+{_without_credentials(url)}@{commit}"
    if not url.startswith("file://"):
        return _without_credentials(url) or None

    folder = url2pathname(url.removeprefix("file://"))
    output = git(folder, "remote", "get-url", "origin") or b""
    remote = output.decode().strip()
    if remote.startswith("https://"):
        return f"git+{_without_credentials(remote)}"
    return url


def _install_record() -> Any:
    """The `direct_url.json` that an installer writes for a package that did not come from an index."""
    from importlib import metadata

    try:
        text = metadata.distribution("skillvow").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return {}
    return json.loads(text or "{}")


def _without_credentials(url: str) -> str:
    return re.sub(r"^(https?://)[^/@]*@", r"\1", url)
