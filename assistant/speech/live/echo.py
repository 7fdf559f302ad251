"""Takes the robot's own voice out of the microphone's signal, leaving a person's intact.

In each band of a short-time Fourier transform, the echo is a weighted sum of the last few played
spectra. The weights are a running least-squares fit in which a moment counts inversely to its
residual power, so a person talking at the same time barely disturbs them. A telephone's canceller
would also mute that person, and with them their "stop".
"""

import numpy as np
from numpy.typing import NDArray

from ..activity import FRAME
from ..audio import RATE, Audio, power

Spectrum = NDArray[np.complex64]

_WINDOW, _HOP, _TAPS = 1024, 256, 10
_BANDS = _WINDOW // 2 + 1
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)
_SYNTHESIS = _HANN / (_HANN @ _HANN / _HOP)
_MEMORY = 0.992  # per hop: about two seconds
_LONGEST_DELAY = round(0.75 * RATE)
_COMPARED = 40 * FRAME  # how much of the past gives the delay and retrains the weights
_FRAMES_PER_CHECK = 6
_CLEAR_PEAK = 14  # standard deviations
_REVERBERATION = round(0.12 * RATE)
# A residual this much weaker than the echo is what cancelling leaves behind, not a person.
_LEFT_OVER = 0.02


class _Filter:
    def __init__(self) -> None:
        self._played = np.zeros((_BANDS, _TAPS), np.complex64)
        self._weights = np.zeros((_BANDS, _TAPS), np.complex64)
        self._cross = np.zeros((_BANDS, _TAPS), np.complex64)
        self._covariance = np.zeros((_BANDS, _TAPS, _TAPS), np.complex64)

    def echo(self, heard: Spectrum, played: Spectrum) -> Spectrum:
        self._played = np.column_stack([played, self._played[:, :-1]])
        echo = (self._weights * self._played).sum(axis=1)
        error = np.abs(heard - echo) ** 2
        trust = 1 / (np.convolve(error, np.full(9, 1 / 9, np.float32), "same") + 1e-4)
        weighted = self._played.conj() * trust[:, None]
        self._covariance *= _MEMORY
        self._covariance += weighted[:, :, None] * self._played[:, None, :]
        self._cross = _MEMORY * self._cross + weighted * heard[:, None]
        # An estimate that would make the band louder is wrong.
        return np.where(error > 2 * np.abs(heard) ** 2, 0, echo)

    def refit(self) -> None:
        ridge = np.eye(_TAPS, dtype=np.float32) * (1 + 1e-5 * self._covariance[:, :1, :1].real)
        self._weights = np.linalg.solve(self._covariance + ridge, self._cross[..., None])[..., 0]


class EchoCanceller:
    """For one pair of streams. Its output lags its input by 48 ms."""

    def __init__(self) -> None:
        past = _COMPARED + _LONGEST_DELAY + 2 * _WINDOW
        self._heard, self._played = np.zeros((2, past), np.float32)
        self._echo = np.zeros(_WINDOW, np.float32)
        self._filter = _Filter()
        self._delay: int | None = None
        self._quiet_for = past  # samples since the robot last made a sound
        self._talked_frames = self._misfit_frames = 0
        self._echo_power = 0.0
        self.only_echo = False  # about the latest frame

    @property
    def robot_audible(self) -> bool:
        """Whether the robot's voice may be in the latest frame."""
        if self._delay is not None:
            return self._quiet_for < self._delay + _REVERBERATION + _WINDOW
        # With headphones there is never a delay to find.
        searched = self._talked_frames * FRAME > _COMPARED
        return self._quiet_for < (_REVERBERATION if searched else _LONGEST_DELAY)

    def clean(self, heard: Audio, played: Audio) -> Audio:
        """One frame of the microphone, given the frame that went to the loudspeaker meanwhile."""
        for history, frame in ((self._heard, heard), (self._played, played)):
            history[:-FRAME], history[-FRAME:] = history[FRAME:], frame
        sounding = power(played) > 1e-9
        self._quiet_for = 0 if sounding else self._quiet_for + FRAME
        self._talked_frames += sounding
        if sounding and self._talked_frames % _FRAMES_PER_CHECK == 0:
            self._follow_the_room()
        raw = self._heard[_HOP - _WINDOW - FRAME : _HOP - _WINDOW].copy()
        if self._delay is None or self._quiet_for > self._delay + 6 * _WINDOW:
            self.only_echo, self._echo_power, self._echo[:] = False, 0.0, 0
            return raw
        echo = np.concatenate([self._hop(_HOP), self._hop(0)])
        cleaned = raw - echo
        self._filter.refit()
        self._echo_power = max(power(echo), 0.7 * self._echo_power)
        self.only_echo = power(cleaned) < _LEFT_OVER * self._echo_power
        if sounding:
            self._misfit_frames = 0 if self.only_echo else self._misfit_frames + 1
        return cleaned

    def _hop(self, ago: int) -> Audio:
        total = self._echo + _SYNTHESIS * np.fft.irfft(self._estimate(ago))
        self._echo = np.pad(total[_HOP:], (0, _HOP))
        return np.asarray(total[:_HOP], np.float32)

    def _estimate(self, ago: int) -> Spectrum:
        # The first tap lies a hop ahead of the direct sound.
        lag = max((self._delay or 0) - _HOP, 0)
        return self._filter.echo(_spectrum(self._heard, ago), _spectrum(self._played, ago + lag))

    def _follow_the_room(self) -> None:
        """Start afresh when the delay has moved, or the volume or the room has changed."""
        match = self._match_by_delay()
        best = int(np.argmax(match))
        if match[best] < _CLEAR_PEAK * np.sqrt(power(match)):
            return
        known = self._delay
        moved = known is None or match[best] > 1.5 * match[max(known - 4, 0) : known + 5].max()
        if moved or self._misfit_frames * FRAME > RATE:
            self._delay, self._filter, self._misfit_frames = best, _Filter(), 0
            for ago in range(_COMPARED // 2, FRAME - 1, -_HOP):
                self._estimate(ago)
                if ago % (2 * FRAME) == FRAME:
                    self._filter.refit()

    def _match_by_delay(self) -> Audio:
        """Cross-correlation with the phase transform, which sharpens it to one peak."""
        span = _COMPARED + _LONGEST_DELAY
        recent = np.pad(self._heard[-_COMPARED:] * np.hanning(_COMPARED), (_LONGEST_DELAY, 0))
        size = 1 << span.bit_length()
        cross = np.fft.rfft(recent, size) * np.fft.rfft(self._played[-span:], size).conj()
        match = np.fft.irfft(cross / (np.abs(cross) + 1e-6))[:_LONGEST_DELAY]
        return np.abs(match).astype(np.float32)


def _spectrum(history: Audio, ago: int) -> Spectrum:
    end = len(history) - ago
    return np.fft.rfft(_HANN * history[end - _WINDOW : end]).astype(np.complex64)
