"""What a snapshot knows of execute bits, submodules and the files that a sparse checkout hides."""

import pytest

from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.history import snapshot_at
from skillvow.core.snapshot import Snapshot

from support import Repo

LARGE = bytes(range(256)) * 9000


def test_execute_bits_come_from_the_index_and_for_untracked_files_from_the_disk(repo):
    repo.write({"staged.sh": "", "disk.sh": ""}).commit().git("update-index", "--chmod=+x", "staged.sh")
    repo.git("commit", "--quiet", "--message", "mode")
    repo.write({"new.sh": "", "new.txt": ""})
    for name in ("disk.sh", "new.sh"):
        (repo.path / name).chmod(0o755)
    today = Snapshot(str(repo.path))
    assert today.listing.executable == {"staged.sh", "new.sh"}
    with snapshot_at(today, "HEAD") as before:
        assert before.listing.executable == {"staged.sh"}


def test_a_submodule_has_the_commit_that_is_checked_out_or_else_the_recorded_one(repo):
    inner = Repo(repo.path / "lib")
    inner.git("init", "--quiet")
    recorded = inner.commit().git("rev-parse", "HEAD").strip()
    repo.commit()
    moved = inner.commit().git("rev-parse", "HEAD").strip()
    today = Snapshot(str(repo.path))
    assert today.listing.submodule_commits == {"lib": moved}
    with snapshot_at(today, "HEAD") as before:
        assert before.listing.submodule_commits == {"lib": recorded}
    (inner.path / ".git").rename(repo.path.parent / "away")
    assert Snapshot(str(repo.path)).listing.submodule_commits == {"lib": recorded}


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_hidden_files_are_listed_and_read_from_git(repo, index):
    repo.write({"in/a": LARGE, "out/large": LARGE, "out/b": "b"}).link("out/link", "b").commit()
    repo.git("sparse-checkout", "set", "--cone", index, "in")
    snapshot = Snapshot(str(repo.path))
    assert snapshot.listing.hidden == {"out/large", "out/b", "out/link"}
    assert snapshot.files == ["in/a", "out/b", "out/large", "out/link"]
    with pytest.raises(TooLargeError):
        snapshot.read("out/large", 10)
    for path in ("in/a", "out/large"):
        chunks = snapshot.chunks(path)
        first = next(chunks)
        assert snapshot.read("out/link", keep=False) == b"b"
        assert len(first) < len(LARGE)
        assert first + b"".join(chunks) == LARGE
    with pytest.raises(SkillvowError, match="no such file"):
        snapshot.chunks("out/none")


def test_the_stems_are_the_names_of_folders_and_of_files_without_their_endings(repo):
    assert sorted(Snapshot.open(str(repo.write({"bin/send.sh": ""}).path)).stems) == ["bin", "send"]
