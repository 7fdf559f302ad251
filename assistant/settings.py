"""The choices that shape a conversation."""

from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from ..world.errors import BadInput
from ..world.limits import PLANNING_SECONDS

DEFAULT_SCENE = "thesis_real"
PERCEPTIONS = ("camera", "truth")
MOST_PLANNING_SECONDS = 86_400


def default_memory() -> Path:
    return platformdirs.user_data_path("whybot", appauthor=False)


@dataclass(frozen=True)
class Settings:
    """Each field is the command-line option of the same name."""

    scene: str = DEFAULT_SCENE
    arm: str = "sim"
    perception: str = "camera"
    camera: str | None = None
    rig: Path | None = None
    rules: tuple[Path, ...] = ()
    without_learned: bool = False
    memory: Path | None = field(default_factory=default_memory)
    planning_seconds: float = PLANNING_SECONDS
    recognizer: str = "whisper"
    speaker: str = "system"
    speech_model: Path | None = None
    piper_voice: str = "en_US-ljspeech-medium"
    microphone: str | None = None
    loudspeaker: str | None = None
    wake_word: str | None = None
    push_to_talk: bool = False
    gui: bool = False
    record: Path | None = None
    watchable: bool = False  # the arm moves at a real arm's pace, as in the UI

    def __post_init__(self) -> None:
        if not 0 < self.planning_seconds <= MOST_PLANNING_SECONDS:
            raise BadInput(
                f"--planning-seconds must be above 0 and at most {MOST_PLANNING_SECONDS}"
            )
        if self.perception not in PERCEPTIONS:
            raise BadInput(f"--perception must be {' or '.join(PERCEPTIONS)}")

    @property
    def is_simulated(self) -> bool:
        return self.arm.lower() == "sim"

    @property
    def is_imagined(self) -> bool:
        return self.arm.lower() == "none"
