"""Replacing a file loses neither its permissions nor another writer's work."""

import os
import stat
import subprocess
import sys

import pytest

from sentlab.files import atomic_path, remove_leftovers

posix = pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
WRITER = """
import sys
from sentlab.files import atomic_path
with atomic_path(sys.argv[1]) as temporary:
    temporary.write_text("new")
    print(flush=True)
    sys.stdin.read()
"""


def write(path, text="new"):
    with atomic_path(path) as temporary:
        temporary.write_text(text)


@pytest.fixture
def old(tmp_path):
    (tmp_path / "file").write_text("old")
    return tmp_path / "file"


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_permissions(old, mode):
    old.chmod(mode)
    with atomic_path(old) as temporary:
        temporary.write_text("new")
        assert temporary.stat().st_mode & 0o077 & ~mode == 0
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", mode)
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")
def test_root_leaves_a_replaced_file_with_its_owner(old):
    os.chown(old, 1234, 5678)
    write(old)
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 5678)


def test_a_new_file_has_the_usual_permissions(old):
    write(old.with_name("new"))
    assert old.with_name("new").stat().st_mode == old.stat().st_mode


@pytest.mark.parametrize("mode", [0o444, 0o464])
def test_a_write_protected_file_is_refused(old, mode):
    old.chmod(mode)
    with pytest.raises(PermissionError, match="write-protected"):
        write(old)
    assert old.read_text() == "old" and list(old.parent.iterdir()) == [old]


@posix
def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not an ordinary file"):
        write(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("killed", [False, True])
def test_only_a_dead_writers_file_is_removed(old, killed):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, old], **pipes) as writer:
        writer.stdout.readline()
        if killed:
            writer.kill()
            writer.wait()
        remove_leftovers(old)
        remove_leftovers(old)  # the first call must leave the lock in place too
    assert old.read_text() == ("old" if killed else "new")
    assert list(old.parent.iterdir()) == [old]


def test_a_writer_in_this_process_is_left_alone_too(old):
    with atomic_path(old) as temporary:
        temporary.write_text("new")
        remove_leftovers(old)
    assert old.read_text() == "new"


def test_a_disk_with_no_locks_is_written_and_nothing_is_removed(old, monkeypatch):
    def refuse(*_, **__):
        raise NotImplementedError

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    with atomic_path(old) as temporary:
        temporary.write_text("new")
        remove_leftovers(old)
    assert old.read_text() == "new"
