import pytest
from support.pulse import virtual_room
from whybot.assistant.settings import Settings
from whybot.assistant.speech.recognizers.open import open_recognizer


@pytest.fixture(scope="session")
def whisper():
    return open_recognizer(Settings())


@pytest.fixture
def room():
    with virtual_room() as room:
        yield room


@pytest.fixture
def no_sound_card(monkeypatch, tmp_path):
    """ALSA knows only a card that is not there."""
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 99 }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
