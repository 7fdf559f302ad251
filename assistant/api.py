"""whybot from Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .dialogue.manager import Dialogue
from .settings import DEFAULT_SCENE, Settings


def conversation(
    scene: str | Path = DEFAULT_SCENE,
    *,
    rules: Iterable[str | Path] = (),
    memory: str | Path | None = None,
    **options: Any,
) -> Dialogue:
    """Open a conversation, for use in a `with` block. It keeps nothing unless given a `memory`.

    The other options are those of the command line, such as `arm="none"`.
    """
    folder = Path(memory) if memory else None
    return Dialogue(Settings(str(scene), rules=tuple(map(Path, rules)), memory=folder, **options))
