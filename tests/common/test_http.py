"""The one HTTP client, and the base model's download through it. Every server is on the loopback address."""

import hashlib
import random
import shutil
import ssl
import subprocess
import threading
from http.server import ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from pincite import PackError
from pincite.common import http
from pincite.common.http import DownloadError, HttpClient
from pincite.common.paths import ASSETS
from pincite.common.progress import silent
from pincite.packs import download
from pincite.packs.manifest import Manifest
from servers import Handler

BODY = random.Random(0).randbytes(4_000_000)


class Redirecting(Handler):
    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        self.send_response(302)
        self.send_header("Location", self.server.target + self.path)
        self.send_header("Content-Length", "0")
        self.end_headers()


@pytest.fixture
def start():
    """Starts more servers like the `server` fixture."""
    started = []

    def one(handler, context=None):
        running = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        running.files, running.faults, running.requests = {}, {}, []
        running.url = f"{'https' if context else 'http'}://127.0.0.1:{running.server_port}"
        if context:
            running.socket = context.wrap_socket(running.socket, server_side=True)
        threading.Thread(target=running.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        started.append(running)
        return running

    yield one
    for running in started:
        running.shutdown()
        running.server_close()


@pytest.fixture
def base(server, tmp_path, monkeypatch):
    """A base model whose one file is on the loopback server, which stands in for the hub."""
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(download, "hf_hub_url", lambda _, name, revision: f"{server.url}/{name}")
    server.files["/weights"] = BODY
    files = {"weights": hashlib.sha256(BODY).hexdigest()}
    return Manifest.read(ASSETS / "packs/us").base.model_copy(update={"files": files})


def test_a_download_goes_on_for_as_long_as_each_break_gains_something(server, tmp_path):
    server.files["/a"] = BODY
    server.faults["/a"] = [503, *["cut"] * 6]
    with HttpClient() as client:
        client.download(f"{server.url}/a", tmp_path / "a")
    assert [file.name for file in tmp_path.iterdir()] == ["a"]
    assert (tmp_path / "a").read_bytes() == BODY


def test_a_download_that_gains_nothing_is_given_up(server, tmp_path):
    server.files["/a"] = b"short"
    server.faults["/a"] = ["cut"] * 20
    with HttpClient() as client, pytest.raises(DownloadError, match="kept breaking off"):
        client.download(f"{server.url}/a", tmp_path / "a")
    assert len(server.requests) < 10
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("faults", [[], [416]])
def test_a_file_that_changed_between_two_runs_is_not_spliced(server, tmp_path, faults):
    server.files["/a"] = BODY
    server.faults["/a"] = ["cut", 403, *faults]
    with HttpClient() as client:
        with pytest.raises(DownloadError, match="HTTP 403"):
            client.download(f"{server.url}/a", tmp_path / "a")
        server.files["/a"] = BODY[::-1]
        client.download(f"{server.url}/a", tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == BODY[::-1]


def test_a_file_over_the_limit_is_refused_and_leaves_nothing(server, tmp_path, monkeypatch):
    monkeypatch.setattr(http, "MAX_DOWNLOAD_BYTES", 1000)
    server.files["/a"] = BODY[:5000]
    with HttpClient() as client, pytest.raises(DownloadError, match="over the limit"):
        client.download(f"{server.url}/a", tmp_path / "a")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the test's certificate")
def test_a_certificate_is_trusted_only_if_the_system_trusts_it(start, tmp_path, monkeypatch):
    certificate, key = tmp_path / "firm.pem", tmp_path / "firm.key"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=firm -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    secure = start(Handler, context)
    secure.files["/a"] = b"law"
    with HttpClient() as client, pytest.raises(DownloadError, match="certificate"):
        client.download(f"{secure.url}/a", tmp_path / "a")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # the system's store, which requests alone ignores
    with HttpClient() as client:
        client.download(f"{secure.url}/a", tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == b"law"


def test_a_base_model_resumes_in_a_later_run_whatever_its_folder(base, server, tmp_path):
    server.faults["/weights"] = [429, "cut", 403]
    with pytest.raises(PackError, match="HTTP 403"):
        download.base_file(base, "weights", tmp_path / "first", silent)
    steps = []
    path = download.base_file(base, "weights", tmp_path / "second", lambda _, done, total: steps.append(done))
    assert path.read_bytes() == BODY
    assert path.parent == tmp_path / "second"
    assert steps[0] > len(BODY) / 3
    assert not [file for file in (tmp_path / "home").rglob("*") if file.is_file()]


def test_the_token_goes_to_the_hub_and_not_to_where_it_redirects(base, server, start, tmp_path, monkeypatch):
    hub = start(Redirecting)
    hub.target = server.url
    monkeypatch.setattr(download, "hf_hub_url", lambda _, name, revision: f"{hub.url}/{name}")
    monkeypatch.setenv("HF_TOKEN", "hf_invented")
    server.faults["/weights"] = ["cut"]
    download.base_file(base, "weights", tmp_path / "bases", silent)
    assert [headers.get("Authorization") for _, headers in hub.requests] == ["Bearer hf_invented"] * 2
    assert [headers.get("Authorization") for _, headers in server.requests] == [None] * 2


def test_a_refused_token_is_named_but_not_shown(base, server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_invented")
    server.faults["/weights"] = [401]
    with pytest.raises(PackError, match="HF_TOKEN") as refusal:
        download.base_file(base, "weights", tmp_path / "bases", silent)
    assert "hf_invented" not in str(refusal.value)
