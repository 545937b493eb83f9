"""Real git repositories and real processes for the tests."""

import contextlib
import json
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import skillvow

TOP = Path(__file__).resolve().parent.parent
WORKFLOW = "on: [push]\njobs:\n  skills:\n    steps:\n      - run: skillvow verify\n"


def skill(name, body="Do it.\n", description=None, extra=""):
    return f"---\nname: {name}\ndescription: {description or f'Handles {name}.'}\n{extra}---\n{body}"


def places(result, code):
    return [(finding.path, finding.line) for finding in result.findings if finding.code == code]


def codes(result, *levels):
    return {finding.code for finding in result.findings if finding.level in (levels or ("fail", "warn"))}


def levels(repo):
    return [(finding.code, finding.level) for finding in skillvow.check(repo).findings]


def row(result, skill_id):
    return next(row for row in result.skills if row.id == skill_id)


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir(exist_ok=True)

    def __fspath__(self):
        return str(self.path)

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def link(self, name, target):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).symlink_to(target)
        return self

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.path, check=True, capture_output=True, text=True).stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "change")
        return self

    def tree(self):
        """Every file and folder outside .git, with its contents."""
        found = (path for path in self.path.rglob("*") if ".git" not in path.parts)
        return {path.relative_to(self.path).as_posix(): path.is_file() and path.read_bytes() for path in found}

    def run(self, *arguments, stdin="", **options):
        command = [sys.executable, "-m", "skillvow", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.path, input=stdin, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)


@contextlib.contextmanager
def serving(handler, tls=None):
    """A server on loopback, as `host:port`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
