import av
import numpy as np
import pytest
from support.speech import noise, write_wav
from whybot.assistant.speech.audio import RATE, silence
from whybot.assistant.speech.recordings import read_recording
from whybot.world.errors import BadFile


def write_tone(path, codec, rate, layout):
    """One second at 440 Hz, in the last channel alone."""
    channels = np.zeros((av.AudioLayout(layout).nb_channels, rate), np.float32)
    channels[-1] = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return 0.5 / len(channels)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_u8", 8_000, "mono"),
        ("a.WAV", "pcm_s24le", 96_000, "stereo"),
        ("a.wav", "pcm_f32le", 44_100, "stereo"),
        ("a.flac", "flac", 22_050, "mono"),
        ("a.ogg", "libopus", 48_000, "stereo"),
        ("a.mp3", "libmp3lame", 44_100, "stereo"),
        ("a.m4a", "aac", 32_000, "mono"),
    ],
)
def test_every_format_keeps_pitch_length_and_level(tmp_path, name, codec, rate, layout):
    amplitude = write_tone(tmp_path / name, codec, rate, layout)
    audio = read_recording(tmp_path / name)
    assert len(audio) / RATE == pytest.approx(1, abs=0.06)
    assert np.argmax(np.abs(np.fft.rfft(audio, RATE))) == 440
    assert audio[2000:12000].std() * 2**0.5 == pytest.approx(amplitude, rel=0.1)


def test_the_content_decides_the_format(tmp_path):
    write_tone(tmp_path / "a.flac", "flac", RATE, "mono")
    assert len(read_recording((tmp_path / "a.flac").rename(tmp_path / "a b.mp3"))) == RATE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"", "is empty"),
        (b"put the red block on the table\n", "header: is not a WAV"),
        (b"RIFF\x24\x00\x00\x00WAVEfmt ", "header: is not a WAV"),
        (b"ffconcat version 1.0\nfile other.wav\n", "header: is not a WAV"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    write_wav(tmp_path / "other.wav", silence(1))
    if content is not None:
        (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(BadFile, match=f"bad.wav: {cause}"):
        read_recording(tmp_path / "bad.wav")


def test_a_recording_that_was_cut_off_is_refused(tmp_path):
    """Half of "put it on the table next to the mug" is another order."""
    path = write_wav(tmp_path / "a.wav", noise(4))
    path.write_bytes(path.read_bytes()[: 44 + 2 * 2 * RATE])
    with pytest.raises(BadFile, match=r"at 2\.0 s: is cut off"):
        read_recording(path)


def test_a_wav_written_to_a_pipe_has_no_true_length_and_is_read(tmp_path):
    path = write_wav(tmp_path / "a.wav", noise(1))
    content, huge = path.read_bytes(), (0x7FFFF000).to_bytes(4, "little")
    path.write_bytes(content[:4] + huge + content[8:40] + huge + content[44:])
    assert len(read_recording(path)) == RATE


def test_the_limit_is_sixty_seconds(tmp_path):
    assert len(read_recording(write_wav(tmp_path / "a.wav", silence(60)))) == 60 * RATE
    with pytest.raises(BadFile, match="longer than the limit of 60 s"):
        read_recording(write_wav(tmp_path / "a.wav", silence(61)))
