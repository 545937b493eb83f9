import os

from skillvow.core import processes


def script(path, text):
    path.parent.mkdir(parents=True)
    path.write_text(f"#!/bin/sh\necho {text}\n")
    path.chmod(0o755)


def test_a_relative_program_starts_from_the_childs_folder_and_a_relative_path_from_ours(tmp_path, monkeypatch):
    script(tmp_path / "bin/tool", "ours")
    script(tmp_path / "work/bin/tool", "theirs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"bin{os.pathsep}{os.environ['PATH']}")
    assert processes.run(["bin/tool"], "work", 60).stdout == "theirs\n"
    assert processes.run(["tool"], "work", 60).stdout == "ours\n"
