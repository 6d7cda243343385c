"""What holds for every test: no screen, and no network or data folder unless it asks for them."""

import os
import socket

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "agg"

# The same examples on every run, however busy the computer is.
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA GPU")


@pytest.fixture(autouse=True)
def empty_data_folder(request, monkeypatch, tmp_path_factory):
    if not request.node.get_closest_marker("real_data"):
        monkeypatch.setenv("SENTLAB_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(autouse=True)
def no_network(request, monkeypatch):
    if request.node.get_closest_marker("network"):
        return
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host not in LOOPBACK:
            raise socket.gaierror(socket.EAI_NONAME, f"tests have no network, so no {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def displayed(monkeypatch):
    """What a notebook would have been sent, as (data, metadata) pairs."""
    sent = []
    monkeypatch.setattr(
        "IPython.display.display", lambda data, raw, metadata=None: sent.append((data, metadata))
    )
    return sent
