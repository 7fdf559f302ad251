"""Keeps speech models in the user's cache folder, each there whole or not at all."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock

from ...world.errors import DeviceError


def cache_folder() -> Path:
    chosen = os.environ.get("WHYBOT_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("whybot", appauthor=False)


def fetch(
    name: str, repository: str, files: Sequence[str], build: Callable[[Path, Path], None]
) -> Path:
    """The model's folder. The first call downloads `files` and runs `build(downloaded, folder)`."""
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    work = folder.with_name(f"{name}.unfinished")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                downloaded = _download(name, repository, files, work / "download")
                _build(name, build, downloaded, work)
                (work / "model").rename(folder)
                shutil.rmtree(work)
    except OSError as error:
        raise DeviceError(
            f"Cannot write {name} into {folder.parent} ({error.strerror})."
        ) from error
    return folder


def _download(name: str, repository: str, files: Sequence[str], into: Path) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()
    try:
        paths = [hf_hub_download(repository, file, cache_dir=into) for file in files]
    # The hub's client lets the errors of several network libraries through.
    except Exception as error:
        raise DeviceError(
            f"Could not download {name} from Hugging Face ({_cause(error)}). "
            "It is needed only once: try again with a working connection."
        ) from error
    return Path(paths[0]).parent


def _build(name: str, build: Callable[[Path, Path], None], downloaded: Path, work: Path) -> None:
    shutil.rmtree(work / "model", ignore_errors=True)
    (work / "model").mkdir()
    try:
        build(downloaded, work / "model")
    except ValueError as error:
        shutil.rmtree(work)
        raise DeviceError(
            f"The download of {name} was damaged ({error}) and has been discarded. Try again."
        ) from error


def _cause(error: BaseException) -> str:
    while error.__cause__ is not None:
        error = error.__cause__
    return str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
