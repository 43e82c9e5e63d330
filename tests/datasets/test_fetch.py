import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from txlib.datasets.fetch import PublicData
from txlib.errors import DataUnavailable, TxlibError

FILE, CONTENTS = "folder/POS50% (a).csv", b"a,b\n1,2\n" * 50


def put(folder, contents=CONTENTS):
    (folder / FILE).parent.mkdir(parents=True, exist_ok=True)
    (folder / FILE).write_bytes(contents)


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A data set published by a server of our own on loopback, with nothing yet on this machine."""
    monkeypatch.setenv("TXLIB_DATA", str(tmp_path / "local"))
    monkeypatch.setenv("TXLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TXLIB_OFFLINE", raising=False)
    put(tmp_path / "served")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        yield PublicData("toy", address, {FILE: hashlib.sha256(CONTENTS).hexdigest()})
        server.shutdown()


def test_a_download_is_checked_and_then_served_from_the_cache(toy, monkeypatch):
    assert toy.read(FILE) == CONTENTS
    monkeypatch.setenv("TXLIB_OFFLINE", "1")
    assert toy.read(FILE) == CONTENTS


def test_the_local_folder_comes_before_the_cache(toy, tmp_path):
    put(tmp_path / "local/toy")
    put(tmp_path / "cache/toy", b"damaged")
    assert toy.read(FILE) == CONTENTS


def test_offline_forbids_the_download(toy, monkeypatch):
    monkeypatch.setenv("TXLIB_OFFLINE", "1")
    assert not toy.available()
    with pytest.raises(DataUnavailable, match="TXLIB_OFFLINE"):
        toy.read(FILE)


def test_a_failed_download_means_unavailable(toy, tmp_path):
    (tmp_path / "served" / FILE).unlink()
    with pytest.raises(DataUnavailable, match="404"):
        toy.read(FILE)


def test_a_cut_off_download_is_an_error_and_is_not_kept(toy, tmp_path):
    put(tmp_path / "served", CONTENTS[:100])
    with pytest.raises(TxlibError, match="damaged or cut off"):
        toy.available()
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_damaged_local_file_is_named_and_never_passed_over(toy, tmp_path):
    put(tmp_path / "local/toy", CONTENTS[:-1])
    with pytest.raises(TxlibError, match=r"local.*POS50.*damaged or cut off"):
        toy.available()
