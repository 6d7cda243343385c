"""Filling the data folder, so that a file in it is always a whole one."""

import hashlib
import math
import os
import shutil
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from sentlab.data.sources import SOURCES, Download, Source, folder, user_cache
from sentlab.progress import progress_bar

if TYPE_CHECKING:
    import requests
    from tqdm import tqdm

TIMEOUT = (4, 30)  # seconds to connect, and seconds of silence after that
PAUSES = (2, 8, 30, 0)  # seconds after each failed attempt, unless the server asks for more
LONGEST_WAIT = 300  # seconds; a longer Retry-After is reported, and not waited for


class DownloadError(OSError):
    """A source is not in the data folder and could not be put there."""


class _WrongHash(Exception):
    pass


def fetch(source: str, *, progress: bool = True) -> Path:
    """The folder that holds a source's files, downloading the missing ones first.

    Files that are already there are used as they are, with no network and no writing.
    """
    if source not in SOURCES:
        raise ValueError(f"unknown source {source!r}; choose from {', '.join(SOURCES)}")
    wanted = SOURCES[source]
    home = place = folder() / source
    if not _missing(wanted, home):
        return home
    if not can_write(home):
        if not all(one.members and (home / one.file).is_file() for one in wanted.downloads):
            raise DownloadError(
                f"{source!r} is missing from {home.parent}, which cannot be written to. Set "
                f"SENTLAB_DATA to a folder that can.\n{_by_hand(wanted, home)}"
            )
        place = user_cache() / source  # a read-only folder's archive has to be unpacked elsewhere
    with _workspace(place) as work:
        missing = _missing(wanted, place)  # another process may have fetched it while we waited
        size = sum(download.bytes or 0 for download in missing) or None
        with progress_bar(
            description=f"Fetching {source}", show=progress, total=size, unit="B", unit_scale=True
        ) as bar:
            if wanted.archive and missing:
                _take_from_archive(wanted, work, bar)
            for download in _missing(wanted, place):
                file = home / download.file
                if not file.is_file():
                    file = _download(wanted, download, work, bar)
                if download.members:
                    _unpack(file, download, work / "members", place)
                else:
                    place.mkdir(exist_ok=True)
                    file.replace(place / download.file)
    return place


def _missing(source: Source, place: Path) -> list[Download]:
    return [download for download in source.downloads if not download.is_in(place)]


def can_write(place: Path) -> bool:
    """Whether files can be put in this source's folder, which need not exist yet."""
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        place.with_name(f".{place.name}.lock").open("a").close()
    except OSError:
        return False
    return not place.exists() or os.access(place, os.W_OK)


@contextmanager
def _workspace(place: Path) -> Iterator[Path]:
    """An empty folder on the same disk as `place`, for one process at a time."""
    from filelock import FileLock

    work = place.with_name(f".{place.name}.partial")
    place.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(place.with_name(f".{place.name}.lock")):
        shutil.rmtree(work, ignore_errors=True)  # what a killed process left
        work.mkdir()
        try:
            yield work
        finally:
            shutil.rmtree(work, ignore_errors=True)


def _download(source: Source, download: Download, work: Path, bar: "tqdm") -> Path:
    """Put one file in `work`, from the first of its addresses that serves it."""
    file = work / download.file
    failures = _request(download.urls, lambda body: _save(body, download, file, bar), bar)
    if not failures:
        return file
    lines = [f"could not download {download.file} for {source.name!r}:"]
    lines += [f"  {url}: {reason}" for url, reason in failures.items()]
    lines += [_by_hand(source, folder() / source.name), source.advice]
    raise DownloadError("\n".join(lines).strip())


def _take_from_archive(source: Source, work: Path, bar: "tqdm") -> None:
    """Get in one request the missing files of every source that shares this one's archive.

    The archive has no stable hash, so each file is checked by its own. A file that does not come
    this way stays missing, to be asked for by itself.
    """
    wanted = {
        (download.file, download.bytes): (download, folder() / other.name)
        for other in SOURCES.values()
        if other.archive == source.archive and can_write(folder() / other.name)
        for download in _missing(other, folder() / other.name)
    }

    def take(body: Any) -> None:
        with tarfile.open(fileobj=body, mode="r|gz") as archive:
            for member in archive:
                key = PurePosixPath(member.name).name, member.size
                if member.isfile() and key in wanted:
                    download, place = wanted[key]
                    counted = bar if place.name == source.name else None
                    with suppress(_WrongHash):
                        _save(archive.extractfile(member), download, work / "member", counted)
                        place.mkdir(exist_ok=True)
                        (work / "member").replace(place / download.file)
                        del wanted[key]
                if not wanted:
                    return  # the rest of the archive is never downloaded

    if len(wanted) > 2:  # one or two files are quicker by themselves
        _request([source.archive], take, bar)


def _request(urls: list[str], receive: Callable[[Any], None], bar: "tqdm") -> dict[str, str]:
    """Pass one address's body to `receive`. If none will do, return what went wrong at each.

    Each address is tried, and then again those that were only busy, slow or cut off.
    """
    import requests
    import urllib3

    failures = {}
    ready = dict.fromkeys(urls, 0.0)  # when each address may be asked next
    for pause in PAUSES:
        for url in sorted(ready, key=ready.__getitem__):
            _wait(ready.pop(url), bar)
            wait: float | None = pause
            try:
                with requests.get(url, stream=True, timeout=TIMEOUT) as response:
                    if response.ok:
                        response.raw.decode_content = True
                        receive(response.raw)
                        return {}
                failures[url], wait = _refusal(response, pause)
            except (requests.Timeout, urllib3.exceptions.TimeoutError):
                failures[url] = "it timed out"
            except (urllib3.exceptions.HTTPError, tarfile.TarError):
                failures[url] = "the transfer was cut off"
            except requests.RequestException:
                failures[url], wait = "no connection", None
            except _WrongHash:
                failures[url] = "not the expected file (its hash differs), perhaps an error page"
                wait = None
            if wait is not None:
                ready[url] = time.monotonic() + wait
    return failures


def _refusal(response: "requests.Response", pause: float) -> tuple[str, float | None]:
    """Why the server refused, and the seconds to wait before asking again, if that may help."""
    import urllib3

    reason, asked = f"the server answered {response.status_code}", 0.0
    with suppress(urllib3.exceptions.InvalidHeader):
        asked = urllib3.Retry().get_retry_after(response.raw) or 0
    if asked > LONGEST_WAIT:
        return f"{reason}, and asks you to try again in {math.ceil(asked / 60)} minutes", None
    busy = asked or response.status_code in (408, 429, 500, 502, 503, 504)
    return reason, max(pause, asked) if busy else None


def _wait(until: float, bar: "tqdm") -> None:
    if (seconds := until - time.monotonic()) > 0:
        bar.set_postfix_str(f"trying again in {seconds:.0f} s")
        time.sleep(seconds)
        bar.set_postfix_str("")


def _save(body: Any, download: Download, file: Path, bar: "tqdm | None") -> None:
    """Copy a stream to `file` and check its hash. The bar keeps only the bytes of a good file."""
    algorithm, expected = download.hash.split(":")
    digest, start = hashlib.new(algorithm), bar.n if bar is not None else 0
    try:
        with file.open("wb") as output:
            while chunk := body.read(2**16):
                output.write(chunk)
                digest.update(chunk)
                if bar is not None:
                    bar.update(len(chunk))
        if digest.hexdigest() != expected:
            raise _WrongHash
    except Exception:
        if bar is not None:
            bar.update(start - bar.n)
        raise


def _unpack(file: Path, download: Download, work: Path, place: Path) -> None:
    """Move an archive's listed members into `place`, once every one has come out whole."""
    pattern = PurePosixPath("/", download.members or "")
    try:
        with zipfile.ZipFile(file) as archive:
            # `extract` keeps every path inside `work`, and never makes a link.
            for member in archive.infolist():
                if PurePosixPath("/", member.filename).match(str(pattern)):
                    archive.extract(member, work)
        if not download.is_in(work):
            raise zipfile.BadZipFile(f"expected {download.member_count} of {download.members}")
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DownloadError(f"{file} is damaged ({error}): replace or delete it") from None
    for path in list(work.glob(download.members or "")):
        target = place / path.relative_to(work)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)


def _by_hand(source: Source, place: Path) -> str:
    missing = _missing(source, place)
    lines = [f"To work with no network, get these files elsewhere and put them in {place}:"]
    lines += [f"  {download.file} from {download.urls[0]}" for download in missing[:4]]
    if len(missing) > 4:
        lines.append(f"  and {len(missing) - 4} more, up to {missing[-1].file}")
    lines.append(f"Or run `sentlab fetch {source.name}` elsewhere and copy that folder here.")
    return "\n".join(lines)
