"""Reads recordings: WAV, FLAC, OGG, MP3 and M4A, at any rate and with any number of channels."""

from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np

from ...world.errors import BadFile
from ...world.limits import MAX_AUDIO_SECONDS
from .audio import RATE, Audio, Sound

# FFmpeg would also open playlists, which name other files and network addresses.
_CONTAINERS = "wav,w64,aiff,caf,flac,ogg,mp3,aac,mov,matroska"
# Lossy encoders pad a recording by a frame or two.
_PADDING_SECONDS = 0.2
# A program that writes WAV to a pipe cannot go back, and states a huge size.
_UNKNOWN_SIZE = 0x7FFF0000


def read_recording(path: Path) -> Audio:
    """One turn's audio, ready for a recogniser."""
    return read_sound(path, MAX_AUDIO_SECONDS).at(RATE)


def read_sound(path: Path, longest: float = float("inf")) -> Sound:
    """A file's first audio track as mono. Decoding ends as soon as it passes `longest` seconds."""
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise BadFile(path, "is empty")
            return _decode(path, file, longest)
    except OSError as error:
        raise BadFile(path, f"cannot be read ({error.strerror})") from error


def _decode(path: Path, file: BufferedReader, longest: float) -> Sound:
    import av

    header = file.peek(8)
    try:
        container = av.open(file, "r", options={"format_whitelist": _CONTAINERS})
    except (av.FFmpegError, OSError) as error:
        raise BadFile(path, "is not a WAV, FLAC, OGG, MP3 or M4A recording", "header") from error
    parts: list[Audio] = []
    seconds, rate = 0.0, RATE
    with container:
        if not container.streams.audio:
            raise BadFile(path, "has no audio track")
        promised = _promised_seconds(header, container)
        floats = av.AudioResampler(format="fltp")
        try:
            for packed in container.decode(audio=0):
                for frame in floats.resample(packed):
                    rate = frame.sample_rate
                    parts.append(frame.to_ndarray().mean(axis=0))
                    if not np.isfinite(parts[-1]).all():
                        raise ValueError("samples that are not numbers")
                    seconds += frame.samples / rate
                if seconds > longest + _PADDING_SECONDS:
                    raise BadFile(path, f"is longer than the limit of {longest:g} s for one turn")
        except (av.FFmpegError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise BadFile(path, f"is damaged ({cause})", f"at {seconds:.1f} s") from error
    if not parts:
        raise BadFile(path, "holds no audio", "at 0.0 s")
    # The first half of an order can be another order.
    if promised > seconds + _PADDING_SECONDS:
        raise BadFile(path, f"is cut off before its {promised:.1f} s", f"at {seconds:.1f} s")
    return Sound(np.concatenate(parts), rate)


def _promised_seconds(header: bytes, container: Any) -> float:
    """The length that a file states exactly, or 0."""
    stream = container.streams.audio[0]
    if container.format.name == "flac" and stream.duration:
        return float(stream.duration * stream.time_base)
    size, bit_rate = int.from_bytes(header[4:8], "little"), stream.codec_context.bit_rate
    if header.startswith(b"RIFF") and size < _UNKNOWN_SIZE and bit_rate and stream.duration:
        missing = (size + 8 - container.size) * 8 / bit_rate
        return float(stream.duration * stream.time_base + missing)
    return 0.0
