"""Scripts on disk. A script names files relative to itself, so that it runs from any folder."""

import os
import shutil
from pathlib import Path

from ...world.errors import BadFile
from ...world.limits import user_path
from ...world.suggest import find_name

SUFFIX = ".dialogue"


def is_script(path: Path) -> bool:
    """Hidden files are left out: editors and macOS keep their own copies under such names."""
    return path.suffix.casefold() == SUFFIX and not path.name.startswith(".") and path.is_file()


def _is_bundled(scene: str, folder: Path) -> bool:
    from ...sim.scene_file import bundled_scenes  # pytest loads this module in every project

    return bool(find_name(scene, bundled_scenes())) and not (folder / scene).is_file()


def scene_from(script: Path, scene: str) -> str:
    """A scene that a script names, as the command line would name it."""
    return scene if _is_bundled(scene, script.parent) else str(file_from(script, scene))


def scene_for(script: Path, scene: str) -> str:
    """A scene that the command line names, as a script would name it."""
    return scene if _is_bundled(scene, Path()) else file_for(script, Path(scene))


def file_from(script: Path, name: str) -> Path:
    return script.parent / user_path(name)


def file_for(script: Path, file: Path) -> str:
    return os.path.relpath(os.path.realpath(file_from(Path(), str(file))), script.parent.resolve())


def write_text(path: Path, text: str) -> None:
    """A failed write leaves the old file whole."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="replace")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadFile(path, f"cannot be written ({error.strerror})") from error
