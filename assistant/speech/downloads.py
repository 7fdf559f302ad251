"""Keeps speech models in the user's cache folder, each there whole or not at all."""

import contextlib
import importlib.util
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock

from ...world.errors import BadFile, DeviceError, WhybotError


def cache_folder() -> Path:
    chosen = os.environ.get("WHYBOT_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("whybot", appauthor=False)


def shipped_with(package: str) -> Path:
    """An installed package's folder, found without the cost of importing it."""
    found = importlib.util.find_spec(package)
    if found is None or found.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return Path(found.origin).parent


def kept(name: str, make: Callable[[Path], Path]) -> Path:
    """A model's folder. If it is missing, `make(scratch)` builds one under `scratch`.

    `make` raises ValueError when what it downloaded is damaged. After any other failure the
    scratch folder stays, so that finished files are not downloaded twice.
    """
    folder = cache_folder() / name
    scratch = folder.with_name(f"{name}.unfinished")
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                scratch.mkdir(exist_ok=True)
                make(scratch).rename(folder)
                shutil.rmtree(scratch)
    except OSError as error:
        raise DeviceError(
            f"Cannot write {name} into {folder.parent} ({error.strerror})."
        ) from error
    except ValueError as error:
        shutil.rmtree(scratch, ignore_errors=True)
        raise DeviceError(
            f"The download of {name} was damaged ({error}) and has been discarded. Try again."
        ) from error
    return folder


def from_hub(
    name: str, repository: str, files: Sequence[str], convert: Callable[[Path, Path], None]
) -> Path:
    """The folder that `convert(downloaded, folder)` fills from files on Hugging Face."""

    def make(scratch: Path) -> Path:
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        constants.HF_HUB_DISABLE_TELEMETRY = True
        with downloading(name, "Hugging Face"):
            # Offline, this fails at once, where a download would keep trying for half a minute.
            get_hf_file_metadata(hf_hub_url(repository, files[0]), token=False, timeout=15)
            paths = [
                hf_hub_download(repository, file, cache_dir=scratch, token=False) for file in files
            ]
        folder = Path(tempfile.mkdtemp(dir=scratch), "model")
        folder.mkdir()
        convert(Path(paths[0]).parent, folder)
        return folder

    return kept(name, make)


@contextlib.contextmanager
def downloading(name: str, source: str) -> Iterator[None]:
    print(f"Downloading {name} from {source}, once.", file=sys.stderr)
    try:
        yield
    # The clients let the errors of several network libraries through.
    except Exception as error:
        raise DeviceError(
            f"Could not download {name} from {source} ({_cause(error)}). "
            "Try again with a working connection."
        ) from error


def unusable(model: Path, kind: str, cause: str) -> WhybotError:
    """The error for a model that does not load, be it the user's own or a downloaded one."""
    if model.is_relative_to(cache_folder()):
        folder = cache_folder() / model.relative_to(cache_folder()).parts[0]
        return DeviceError(f"The model in {folder} is damaged ({cause}). Delete that folder.")
    return BadFile(model, f"is not {kind} ({cause})")


def _cause(error: BaseException) -> str:
    while error.__cause__ is not None:
        error = error.__cause__
    return str(error).partition("\n")[0].partition(". ")[0] or type(error).__name__
