"""First starts, against a model server that the tests run themselves."""

import hashlib
import http.server
import io
import shutil
import threading
import zipfile

import pytest
from huggingface_hub import constants
from whybot.assistant.speech.downloads import cache_folder, from_hub
from whybot.assistant.speech.recognizers import vosk
from whybot.assistant.speech.recognizers.whisper import Whisper
from whybot.assistant.speech.recognizers.whisper_model import NAME, fetch_whisper
from whybot.world.errors import DeviceError


class Files(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.files.get(self.path.rpartition("/")[2])
        self.send_response(404 if content is None else 200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha1(content or b"").hexdigest())
        self.send_header("Content-Length", len(content or b""))
        self.end_headers()
        return content or b""

    def do_GET(self):
        self.server.fetched.append(self.path.rpartition("/")[2])
        content = self.do_HEAD()
        self.wfile.write(content[: len(content) // 2] if self.server.breaks_off else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        server.files, server.fetched, server.breaks_off = {}, [], False
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("vosk.MODEL_PRE_URL", address + "/")
        monkeypatch.setenv("WHYBOT_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch():
    return from_hub("m", "a/m", ["one", "two"], lambda a, b: shutil.copy(a / "two", b))


def test_a_failed_download_keeps_its_finished_files_and_a_finished_one_is_not_repeated(server):
    server.files["one"] = b"1"
    with pytest.raises(DeviceError, match="Could not download m from Hugging Face"):
        fetch()
    assert not (cache_folder() / "m").exists()
    server.files["two"] = b"2"
    assert (fetch() / "two").read_bytes() == (fetch() / "two").read_bytes() == b"2"
    assert server.fetched == ["one", "two"]
    assert not (cache_folder() / "m.unfinished").exists()


def test_damaged_weights_are_discarded(server):
    server.files |= {"config.json": b"{}", "tokenizer.json": b"{}", "model.safetensors": b"junk"}
    with pytest.raises(DeviceError, match="was damaged"):
        fetch_whisper()
    assert [path for path in cache_folder().iterdir() if path.is_dir()] == []


def test_an_offline_first_start_says_what_is_needed(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DeviceError, match="Try again with a working connection"):
        fetch_whisper()


def test_a_download_that_breaks_off_leaves_no_model(server):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(f"{vosk.MODEL}/README", "a model")
    server.files[f"{vosk.MODEL}.zip"], server.breaks_off = archive.getvalue(), True
    with pytest.raises(DeviceError, match="Could not download vosk-model"):
        vosk.fetch_vosk()
    server.breaks_off = False
    assert (vosk.fetch_vosk() / "README").read_text() == "a model"


def test_a_model_damaged_on_disk_names_the_folder_to_delete(tmp_path, monkeypatch):
    whole = fetch_whisper()
    monkeypatch.setenv("WHYBOT_CACHE", str(tmp_path))
    shutil.copytree(whole, tmp_path / NAME, ignore=shutil.ignore_patterns("model.bin"))
    with (whole / "model.bin").open("rb") as weights:
        (tmp_path / NAME / "model.bin").write_bytes(weights.read(100_000))
    with pytest.raises(DeviceError, match=f"{tmp_path / NAME} is damaged"):
        Whisper()
