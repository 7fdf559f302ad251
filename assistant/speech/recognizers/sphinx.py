"""CMU Sphinx with the English model that SpeechRecognition ships, so nothing is downloaded."""

import heapq
import os
import tempfile
from pathlib import Path

from ....world.errors import BadInput
from ..audio import Audio, to_pcm
from ..downloads import shipped_with
from ..english import example_sentences
from .base import Heard, Recognizer

_SURE_WORD = 0.6
# Under a grammar of orders alone, overheard talk would be heard as orders.
_EVERYDAY_WORDS = 8_000


class Sphinx(Recognizer):
    def __init__(self, folder: Path | None = None) -> None:
        from pocketsphinx import Decoder

        if folder is not None:
            raise BadInput("--speech-model is for whisper and vosk; sphinx brings its own model")
        # SpeechRecognition's `recognize_sphinx` would load these again for every utterance.
        data = shipped_with("speech_recognition") / "pocketsphinx-data" / "en-US"
        dictionary = data / "pronounciation-dictionary.dict"
        self._decoder = Decoder(
            hmm=str(data / "acoustic-model"),
            lm=str(data / "language-model.lm.bin"),
            dict=str(dictionary),
            logfn=os.devnull,
        )
        general = self._decoder.get_lm()
        known = (line.partition(" ")[0] for line in dictionary.read_text("utf-8").splitlines())
        self._everyday = heapq.nlargest(_EVERYDAY_WORDS, known, key=lambda w: general.prob([w]))
        self._names: tuple[str, ...] | None = None

    def _expect(self, names: tuple[str, ...]) -> None:
        """Make talk about these objects likely, and leave everyday words possible."""
        from pocketsphinx.lm import ArpaBoLM

        with tempfile.TemporaryDirectory(prefix="whybot-") as folder:
            everyday, arpa = Path(folder, "words"), Path(folder, "model.arpa")
            everyday.write_text("\n".join(self._everyday))
            talk = "\n".join(example_sentences(names))
            model = ArpaBoLM(text=talk, add_start=True, word_file=str(everyday))
            model.compute()
            model.write_file(str(arpa))
            self._decoder.add_lm_file("scene", str(arpa))
        self._decoder.activate_search("scene")
        self._names = names

    def decode(self, speech: Audio, names: tuple[str, ...]) -> Heard:
        if names != self._names:
            self._expect(names)
        self._decoder.start_utt()
        self._decoder.process_raw(to_pcm(speech), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        if best is None or not best.hypstr:
            return Heard()
        spoken = [part for part in self._decoder.seg() if part.word[0] not in "<["]
        return Heard(best.hypstr, any(part.prob < _SURE_WORD for part in spoken))
