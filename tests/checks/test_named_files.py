"""What the examples in `examples/named_files.toml` cannot set up: a rename and a file's mode."""

import subprocess

import skillvow

from support import places, skill


def test_a_moved_file_is_reported_with_its_new_path(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "Steer by `charts/bay.md`."), "charts/bay.md": "Rocks.\n"}).commit()
    repo.git("mv", "charts/bay.md", "charts/cove.md")
    (found,) = [each for each in skillvow.verify(repo, since="HEAD").findings if each.code == "file-missing"]
    assert found.level == "fail"
    assert found.message.endswith("moved to charts/cove.md")


def test_the_fix_makes_a_script_executable(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "Run `./tide.sh`."), "skills/a/tide.sh": "true\n"}).commit()
    (found,) = [each for each in skillvow.check(repo).findings if each.code == "script-not-executable"]
    subprocess.run(found.fix, shell=True, cwd=repo.path, check=True)
    assert not places(skillvow.check(repo), "script-not-executable")
