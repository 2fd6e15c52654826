import os
import signal
import stat
import subprocess
import sys

import pytest

from pincite import InputError
from pincite.common.atomic import write_file

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes and links")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True, params=["nameless files", "named files"])
def system(request, monkeypatch):
    if request.param == "named files":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


def test_a_new_file_is_private(tmp_path):
    write_file(tmp_path / "report.md", b"draft")
    assert [(path.name, path.read_bytes(), mode(path)) for path in tmp_path.iterdir()] == [
        ("report.md", b"draft", 0o600)
    ]


@pytest.mark.parametrize(
    ("before", "private", "after"),
    [(0o600, True, 0o600), (0o644, True, 0o600), (0o600, False, 0o600), (0o640, False, 0o640)],
)
def test_replacing_never_loosens_a_mode(tmp_path, before, private, after):
    path = tmp_path / "report.md"
    path.touch(before)
    write_file(path, b"new", private=private)
    assert (path.read_bytes(), mode(path)) == (b"new", after)


def test_a_read_only_file_is_replaced_only_when_confirmed(tmp_path):
    path = tmp_path / "filed.md"
    path.write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_file(path, b"new")
    assert path.read_bytes() == b"old"
    write_file(path, b"new", confirmed=True)
    assert (path.read_bytes(), mode(path)) == (b"new", 0o400)


@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_is_refused_or_followed_and_never_replaced(tmp_path, dangling):
    target = tmp_path / "target.md"
    if not dangling:
        target.write_bytes(b"old")
    link = tmp_path / "link.md"
    link.symlink_to(target)
    with pytest.raises(InputError, match=r"is a link to .*target\.md"):
        write_file(link, b"new")
    write_file(link, b"new", confirmed=True)
    assert link.is_symlink()
    assert target.read_bytes() == b"new"


def test_data_is_on_the_disk_before_the_old_file_goes(tmp_path, monkeypatch):
    path = tmp_path / "report.md"
    path.write_bytes(b"old")
    seen = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: seen.append((os.fstat(descriptor).st_size, path.read_bytes())))
    write_file(path, b"newer")
    assert seen[0] == (5, b"old")


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "report.md"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_file(path, b"new")
    assert [entry.read_bytes() for entry in tmp_path.iterdir()] == [b"old"]


def test_what_a_kill_leaves_is_private_and_is_swept(tmp_path):
    has_nameless_files = hasattr(os, "O_TMPFILE")
    script = (
        "import os, pathlib, signal, sys\n"
        "from pincite.common.atomic import write_file\n"
        f"if not {has_nameless_files}: vars(os).pop('O_TMPFILE', None)\n"
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)\n"
        "write_file(pathlib.Path(sys.argv[1]), b'draft')"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "a.md"]).returncode == -signal.SIGKILL
    for leftover in tmp_path.iterdir():
        assert mode(leftover) == 0o600
        os.utime(leftover, (0, 0))
    write_file(tmp_path / "b.md", b"other")
    assert [path.name for path in tmp_path.iterdir()] == ["b.md"]


def test_only_stale_leftovers_of_a_write_are_swept(tmp_path):
    for name, inside in [(".partial-killed", "file"), (".partial-training", "folder"), (".partial-live", "file")]:
        (tmp_path / name).mkdir()
        (tmp_path / name / inside).touch()
    (tmp_path / ".partial-notes.txt").touch()
    for name in (".partial-killed", ".partial-training", ".partial-notes.txt"):
        os.utime(tmp_path / name, (0, 0))
    write_file(tmp_path / "a.md", b"draft")
    kept = {".partial-training", ".partial-live", ".partial-notes.txt", "a.md"}
    assert {path.name for path in tmp_path.iterdir()} == kept
