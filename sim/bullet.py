"""The one place where PyBullet is imported."""

import contextlib
import functools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Bullet:
    """One simulation: PyBullet's functions and constants, bound to its own connection."""

    def __init__(self, gui: bool = False) -> None:
        with _quiet():
            import pybullet

        self._module = pybullet
        self._id = pybullet.connect(pybullet.GUI if gui else pybullet.DIRECT)
        self.setPhysicsEngineParameter(enableFileCaching=0)

    @contextlib.contextmanager
    def text_file(self, suffix: str, text: str) -> Iterator[str]:
        """A passing file, for what PyBullet takes in no other way."""
        with tempfile.TemporaryDirectory(prefix="whybot-") as folder:
            path = Path(folder, f"model{suffix}")
            path.write_text(text)
            yield str(path)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        if callable(found) and not isinstance(found, type):
            found = functools.partial(found, physicsClientId=self._id)
        setattr(self, name, found)
        return found


def data_folder() -> Path:
    import pybullet_data

    return Path(pybullet_data.getDataPath())


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Its C code prints a banner on import."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
