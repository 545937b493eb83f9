"""The GitHub workflow that `init` writes, and where it installs skillvow from."""

import json
import os
import re
import shlex
from typing import Any

from skillvow.core import files, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.git import git
from skillvow.core.text import decode

WORKFLOWS = ".github/workflows"
_ARCHIVE_SUFFIXES = (".whl", ".zip", ".tar.gz")
_SCP_ADDRESS = re.compile(r"(?:git\+)?(?P<host>[\w.-]+@[\w.-]+):/?(?P<path>.+)")
"""Git's short form of an SSH URL, as in `git@example.com:team/skillvow.git`."""
_WORKING_DIRECTORY = re.compile(r"^ +working-directory: (.*?)\r?$", re.MULTILINE)


def workflow_text(*, source: str | None, command: str, branch: str, folder: str) -> str:
    """A workflow that runs `command` on the project in `folder`, which is empty at the top of the repository."""
    branch_filter = re.sub(r"[+!]", r"\\\g<0>", branch)  # the wildcards that git allows in a name
    in_folder = f"\n        working-directory: {_quoted(folder)}" if folder else ""
    if not _is_plain_text(folder):
        raise SkillvowError("a workflow cannot name this folder; rename it", folder)
    return f"""\
name: skillvow
on:
  push:
    branches: [{_quoted(branch_filter)}]
  pull_request:
permissions:
  contents: read
jobs:
  skills:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # --since needs the base of the pull request
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: |
          pip install {_pip_argument(source)}
      # --format github prints annotations, and writes the job summary to $GITHUB_STEP_SUMMARY.
      - name: What this pull request changes
        if: github.event_name == 'pull_request'
        run: skillvow {command} --since "origin/$GITHUB_BASE_REF" --format github{in_folder}
      - name: Every skill
        if: github.event_name != 'pull_request'
        run: skillvow {command} --format github{in_folder}
"""


def workflow_path(top: str, folder: str) -> str:
    """Where the workflow of the project in `folder` goes: `skillvow.yml`, unless that gates another project."""
    usual = f"{WORKFLOWS}/skillvow.yml"
    suffix = re.sub(r"\W+", "-", folder) or "root"
    own = f"{WORKFLOWS}/skillvow-{suffix}.yml"
    if os.path.lexists(os.path.join(top, own)):
        return own
    if not os.path.isfile(os.path.join(top, usual)):
        return usual
    data = files.read_bytes(os.path.join(top, usual), usual, limits.SOURCE_BYTES)
    return usual if _gated_folder(decode(data, usual, lossy=True)) == folder else own


def _gated_folder(workflow: str) -> str:
    found = _WORKING_DIRECTORY.search(workflow)
    return paths.join("", found[1].strip("\"'")) if found else ""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _is_plain_text(text: str) -> bool:
    """A new line or an expression would be read as part of the workflow."""
    return text.isprintable() and "${{" not in text


def _pip_argument(source: str | None) -> str:
    if not source:
        return '"${{ vars.SKILLVOW_SOURCE }}"'
    if not _is_plain_text(source):
        raise SkillvowError("--from takes a path or a URL")
    return shlex.quote(_pip_url(source))


def _pip_url(source: str) -> str:
    if address := _SCP_ADDRESS.fullmatch(source):
        return f"git+ssh://{address['host']}/{address['path']}"
    is_git_url = source.startswith(("https://", "ssh://")) and not source.endswith(_ARCHIVE_SUFFIXES)
    return f"git+{source}" if is_git_url else source


def needs_ssh_key(source: str | None) -> bool:
    return source is not None and _pip_url(source).startswith("git+ssh://")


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
    remote = decode(output, folder, lossy=True).strip()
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
