"""Writing a file so that it is never half there."""

import glob
import os
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FilePath = str | os.PathLike[str]
COLAB_DRIVE = "/content/drive"


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same ending, which replaces `path` if the block succeeds.

    A file that is replaced keeps its permissions, and a write-protected one is refused.
    """
    target = Path(path).expanduser().resolve()
    check_mounted(target)
    check_replaceable(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{uuid.uuid4().hex[:8]}.{target.name}")
    with _locked(temporary):
        try:
            temporary.touch(0o600 if target.exists() else 0o666)  # the old file may be private
            yield temporary
            with open(temporary, "rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                check_replaceable(target)
                _copy_permissions(target.stat(), temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def check_mounted(path: Path) -> None:
    """On Colab, a file written to an unmounted Drive is lost, and then blocks the mounting."""
    if path.resolve().is_relative_to(COLAB_DRIVE) and not os.path.ismount(COLAB_DRIVE):
        raise FileNotFoundError(
            f"Google Drive is not mounted, so {path} is not on it. First run: "
            f"from google.colab import drive; drive.mount({COLAB_DRIVE!r})"
        )


def check_replaceable(path: Path) -> None:
    """Refuse a folder, a device or a write-protected file. Renaming alone would not."""
    if not path.exists():
        return
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder: name a file to write")
    if not path.is_file():
        raise OSError(f"{path} is not an ordinary file: name a file to write")
    # `os.access` is always true for root, who is the user on Colab.
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(f"{path} is write-protected: choose another name")


def remove_leftovers(path: str | os.PathLike[str]) -> None:
    """Delete the temporary files of processes that were killed inside `atomic_path(path)`."""
    target = Path(path).expanduser().resolve()
    for leftover in target.parent.glob(f".{'[0-9a-f]' * 8}.{glob.escape(target.name)}"):
        with _locked(leftover) as abandoned:
            if abandoned:
                leftover.unlink(missing_ok=True)


@contextmanager
def _locked(temporary: Path) -> Iterator[bool]:
    """Try for a temporary file's lock, which the system frees when its holder dies."""
    from filelock import FileLock

    lock = FileLock(temporary.with_name(f"{temporary.name[:9]}-lock"))
    with suppress(OSError, NotImplementedError):  # it is taken, or this disk has no locks
        lock.acquire(blocking=False)
    held = lock.is_locked
    try:
        yield held
    finally:
        lock.release()
        if held or not temporary.exists():
            with suppress(OSError):
                os.unlink(lock.lock_file)


def _copy_permissions(old: os.stat_result, new: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away
            os.chown(new, -1, old.st_gid)
            os.chown(new, old.st_uid, -1)
    if new.stat().st_mode != old.st_mode:  # a disk with one mode for all may refuse chmod
        new.chmod(stat.S_IMODE(old.st_mode))
