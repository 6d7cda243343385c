"""The real download path, against a server on the loopback address."""

import dataclasses
import hashlib
import io
import json
import os
import random
import socket
import subprocess
import sys
import tarfile
import threading
import time
import zipfile
from collections import Counter
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sentlab.data import SOURCES, DownloadError, downloads, fetch, folder
from sentlab.data.sources import Download, Source

BODY = b"a line of data\n" * 20_000
MEMBERS = {"trees/a.txt": b"first", "trees/b.txt": b"second"}


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, route = self.server, self.path[1:]
        server.hits[route] += 1
        status = {"busy": 429, "gone": 404}.get(route, 200)
        if route == "busy-once" and server.hits[route] == 1:
            status = 429
        body = b"<html>Sign in to the Wi-Fi</html>" if route == "html" else server.body
        if route.startswith("wait") and server.hits[route] == 1:
            status = 429
        if route.endswith("tar.gz"):
            body = server.archive
        first = server.hits[route] == 1
        if route == "silent-once" and first:
            server.release.wait(30)
        self.send_response(status)
        if route.startswith("wait"):
            self.send_header("Retry-After", server.retry_after)
        if route != "half-unannounced":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        if route == "held" or (route.startswith("stalls-once") and first):
            server.holding.set()
            server.release.wait(30)
        if not route.startswith("half"):
            self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTLAB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "PAUSES", (0, 0, 0, 0))
    monkeypatch.setattr(downloads, "user_cache", lambda: tmp_path / "cache")
    return tmp_path / "data"


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.hits, server.body = Counter(), BODY
        server.holding, server.release = threading.Event(), threading.Event()
        server.handle_error = lambda *_: None  # clients hang up on purpose
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.release.set()
        server.shutdown()


@pytest.fixture
def offer(server, monkeypatch):
    """Add a download, served at these routes, to the source "demo"."""
    source = Source("demo", "", "", [], advice="Try another corpus.")
    monkeypatch.setitem(SOURCES, "demo", source)

    def add(*routes, file="rows.txt", members=None, port=server.server_port):
        server.body = zipped(members) if members else BODY
        download = Download(
            "trees.zip" if members else file,
            [f"http://127.0.0.1:{port}/{route}" for route in routes],
            f"sha256:{hashlib.sha256(server.body).hexdigest()}",
            len(server.body),
            *(["trees/*.txt", 2] if members else []),
        )
        source.downloads.append(download)
        return download

    return add


def contents(place):
    files = (path for path in place.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(place).as_posix(): path.read_bytes() for path in files}


def put(place, files):
    for name, data in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(data)


def test_downloads_once_and_quietly(offer, server, root, capfd):
    offer("good")
    assert fetch("demo") == fetch("demo") == root / "demo" == folder() / "demo"
    assert contents(root) == {"demo/rows.txt": BODY}
    assert server.hits == {"good": 1}
    assert capfd.readouterr().out == ""


def test_a_download_has_the_permissions_of_any_new_file(offer, tmp_path):
    offer("good")
    (tmp_path / "plain").touch()
    assert (fetch("demo") / "rows.txt").stat().st_mode == (tmp_path / "plain").stat().st_mode


FAILURES = {
    "html": "hash differs",
    "half": "cut off",
    "half-unannounced": "hash differs",
    "busy": "answered 429",
    "gone": "answered 404",
}


@pytest.mark.parametrize("route", FAILURES)
def test_a_failure_leaves_nothing_and_says_why(offer, root, route):
    offer(route)
    with pytest.raises(DownloadError, match=FAILURES[route]):
        fetch("demo")
    assert contents(root) == {}
    assert not (root / "demo").exists()


def test_goes_on_to_the_next_address_and_counts_only_good_bytes(offer, server, root, monkeypatch):
    from tqdm import tqdm

    bar = tqdm(file=io.StringIO())
    monkeypatch.setattr(downloads, "progress_bar", lambda **_: bar)
    offer(*FAILURES, "good")
    fetch("demo")
    assert contents(root) == {"demo/rows.txt": BODY}
    assert server.hits == dict.fromkeys([*FAILURES, "good"], 1)
    assert bar.n == len(BODY)


def test_only_a_busy_server_is_asked_again(offer, server):
    offer("gone", "busy-once")
    assert contents(fetch("demo")) == {"rows.txt": BODY}
    assert server.hits == {"gone": 1, "busy-once": 2}


def test_a_silent_server_is_given_up(offer, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT", (1, 0.3))
    offer("held", "good")
    assert contents(fetch("demo")) == {"rows.txt": BODY}


@pytest.mark.parametrize("route", ["silent-once", "stalls-once"])
def test_a_time_out_is_tried_again(offer, server, monkeypatch, route):
    monkeypatch.setattr(downloads, "TIMEOUT", (1, 0.5))
    offer(route)
    assert contents(fetch("demo")) == {"rows.txt": BODY}
    assert server.hits == {route: 2}


@pytest.mark.parametrize(("header", "seconds"), [("90", 90), ("date", 120), ("soon", 0)])
def test_retry_after_is_honoured(offer, server, monkeypatch, header, seconds):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    server.retry_after = formatdate(time.time() + 120, usegmt=True) if header == "date" else header
    offer("wait")
    assert contents(fetch("demo")) == {"rows.txt": BODY}
    assert sum(slept) == pytest.approx(seconds, abs=10)


def test_a_long_retry_after_is_reported_and_the_server_left_alone(offer, server):
    server.retry_after = "1800"
    offer("wait")
    with pytest.raises(DownloadError, match="429, and asks you to try again in 30 minutes"):
        fetch("demo")
    assert server.hits == {"wait": 1}


PARTS = {f"part_{number}": random.Random(number).randbytes(50_000) for number in range(6)}
IN_FOLDER = {"demo/rows.txt": BODY} | {f"other/{name}": data for name, data in PARTS.items()}


@pytest.fixture
def share(server, monkeypatch):
    """Make "demo" and "other" share an archive of these members. Only rows.txt is also served."""

    def make(route, members):
        content, address = io.BytesIO(), f"http://127.0.0.1:{server.server_port}"
        with tarfile.open(fileobj=content, mode="w:gz") as archive:
            for name, data in members.items():
                member = tarfile.TarInfo(f"repository-1c0f/{name}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        server.archive = content.getvalue()
        for name, files in {"demo": {"rows.txt": BODY}, "other": PARTS}.items():
            listed = [
                Download(file, [f"{address}/good"], f"md5:{hashlib.md5(x).hexdigest()}", len(x))
                for file, x in files.items()
            ]
            source = Source(name, "", "", listed, archive=f"{address}/{route}")
            monkeypatch.setitem(SOURCES, name, source)

    return make


def test_sources_that_share_an_archive_take_one_request(share, server, root, tmp_path):
    decoys = {"older/rows.txt": BODY.upper(), "../../outside.txt": b"unwanted"}
    share("tar.gz", decoys | {"data/rows.txt": BODY} | PARTS)
    fetch("demo"), fetch("other")
    assert contents(root) == IN_FOLDER and not (tmp_path / "outside.txt").exists()
    assert server.hits == {"tar.gz": 1}


def test_an_archive_is_read_no_further_than_its_last_wanted_file(share, server, root):
    share("half-tar.gz", PARTS | {"rows.txt": BODY, "rest": random.Random(9).randbytes(900_000)})
    fetch("other")
    assert contents(root) == IN_FOLDER
    assert server.hits == {"half-tar.gz": 1}


def test_an_archive_that_stalls_is_asked_for_again(share, server, root, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT", (1, 0.5))
    share("stalls-once-tar.gz", PARTS | {"rows.txt": BODY})
    fetch("other")
    assert contents(root) == IN_FOLDER
    assert server.hits == {"stalls-once-tar.gz": 2}


@pytest.mark.parametrize("route", ["tar.gz", "gone", "html"])
def test_a_file_that_the_archive_lacks_or_has_wrong_comes_by_itself(share, server, route):
    share(route, PARTS | {"rows.txt": BODY.upper()})
    assert contents(fetch("demo")) == {"rows.txt": BODY}
    assert server.hits["good"] == 1


def test_an_archive_leaves_the_files_that_are_there(share, root):
    share("tar.gz", PARTS | {"rows.txt": BODY})
    put(root / "other", {"part_0": b"copied by hand"})
    fetch("demo")
    assert contents(root) == IN_FOLDER | {"other/part_0": b"copied by hand"}


def test_finished_files_survive_a_later_failure(offer, server, root):
    offer("good")
    offer("gone", file="more.txt")
    for _ in range(2):
        with pytest.raises(DownloadError):
            fetch("demo")
    assert contents(root) == {"demo/rows.txt": BODY}
    assert server.hits["good"] == 1


def test_no_network_says_what_to_put_where(offer, root):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        download = offer("good", port=closed.getsockname()[1])
        with pytest.raises(DownloadError) as caught:
            fetch("demo")
    for part in [
        "no connection",
        "rows.txt",
        str(root / "demo"),
        download.urls[0],
        "another corpus",
    ]:
        assert part in str(caught.value)


def start_fetching(download):
    script = (
        "import json, sys; from sentlab.data import sources as s, fetch;"
        "s.SOURCES['demo'] = s.Source('demo', '', '', [s.Download(**json.loads(sys.argv[1]))]);"
        "import filelock, pooch; print(flush=True); fetch('demo')"
    )
    command = [sys.executable, "-c", script, json.dumps(dataclasses.asdict(download))]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    with process.stdout:
        process.stdout.readline()
    return process


def test_two_processes_download_once(offer, server, root):
    download = offer("held", members=MEMBERS)
    first = start_fetching(download)
    assert server.holding.wait(30)
    second = start_fetching(download)
    with pytest.raises(subprocess.TimeoutExpired):
        second.wait(0.3)
    server.release.set()
    assert (first.wait(30), second.wait(30)) == (0, 0)
    assert contents(root) == {f"demo/{name}": data for name, data in MEMBERS.items()}
    assert server.hits == {"held": 1}


def test_a_killed_download_is_cleared_away(offer, server, root):
    process = start_fetching(offer("held"))
    assert server.holding.wait(30)
    process.kill()
    process.wait()
    assert contents(root / "demo") == {}
    server.release.set()
    fetch("demo")
    assert contents(root) == {"demo/rows.txt": BODY}


def test_only_listed_members_come_out(offer, root, tmp_path):
    others = ["README", "../outside.txt", "trees/../../up.txt", "__MACOSX/trees/._a.txt"]
    offer("good", members=MEMBERS | dict.fromkeys(others, b"unwanted"))
    fetch("demo")
    assert contents(tmp_path) == {f"data/demo/{name}": data for name, data in MEMBERS.items()}


def test_a_half_copied_archive_folder_is_completed(offer, root):
    offer("good", members=MEMBERS)
    put(root / "demo", {"trees/a.txt": b"first"})
    assert contents(fetch("demo")) == MEMBERS


def test_an_archive_placed_by_hand_is_unpacked_and_kept(offer, server, root):
    offer("good", members=MEMBERS)
    put(root / "demo", {"trees.zip": server.body})
    assert contents(fetch("demo")) == MEMBERS | {"trees.zip": server.body}
    assert not server.hits


@pytest.mark.parametrize("archive", [zipped(MEMBERS)[:100], zipped({"trees/a.txt": b"first"})])
def test_a_damaged_archive_is_named_and_nothing_comes_out(offer, root, archive):
    offer("good", members=MEMBERS)
    put(root / "demo", {"trees.zip": archive})
    with pytest.raises(DownloadError, match="trees.zip is damaged"):
        fetch("demo")
    assert contents(root) == {"demo/trees.zip": archive}


def test_files_already_there_are_used_without_writing(offer, server, root):
    offer("good")
    put(root / "demo", {"rows.txt": b"copied by hand"})
    assert fetch("demo") == root / "demo"
    assert sorted(path.name for path in root.rglob("*")) == ["demo", "rows.txt"]
    assert not server.hits


def test_an_archive_in_a_read_only_folder_is_unpacked_elsewhere(offer, server, root, monkeypatch):
    offer("good", members=MEMBERS)
    put(root / "demo", {"trees.zip": server.body})
    monkeypatch.setattr(os, "access", lambda *_, **__: False)  # chmod doesn't bind root
    assert contents(fetch("demo")) == MEMBERS
    assert contents(root) == {"demo/trees.zip": server.body}
    assert not server.hits


def test_a_folder_that_cannot_be_written_to_is_named(offer, server, root):
    offer("good")
    root.touch()
    with pytest.raises(DownloadError, match="cannot be written to. Set SENTLAB_DATA"):
        fetch("demo")
    assert not server.hits


def test_an_unknown_source_lists_the_real_ones():
    with pytest.raises(ValueError, match="sst, mr"):
        fetch("stt")


def test_every_download_has_a_hash_and_secure_addresses():
    for download in (one for source in SOURCES.values() for one in source.downloads):
        algorithm, digest = download.hash.split(":")
        assert len(digest) == 2 * hashlib.new(algorithm).digest_size
        assert {url.split(":")[0] for url in download.urls} == {"https"}


def test_an_archive_is_of_the_commit_that_the_files_own_addresses_name():
    for source in (one for one in SOURCES.values() if one.archive):
        path = source.archive.removeprefix("https://codeload.github.com/").replace("/tar.gz", "")
        for download in source.downloads:
            assert download.bytes and not download.members
            assert download.urls[-1].startswith(f"https://raw.githubusercontent.com/{path}/")
