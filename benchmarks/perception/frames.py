"""The labelled real frames, and how a segmentation is scored against them."""

import re
import tomllib
from pathlib import Path

import numpy as np
from PIL import Image


def frames_in(data: Path) -> list[Path]:
    folders = [path.parent for path in data.glob("*/labels.png")]
    if not folders:
        raise SystemExit(f"{data} holds no captures with a labels.png")
    return sorted(folders, key=lambda path: (len(path.name), path.name))


def was_tuned_on(frame: Path) -> bool:
    """The others were held back from tuning, though they were scored and looked at."""
    if number := re.fullmatch(r"learn(\d+)", frame.name):
        return int(number[1]) % 3 != 2
    return frame.name in ("test44", "test52", "test55", "test63")


def true_labels(frame: Path) -> np.ndarray:
    """The data set's own numbers: 2 and up for objects, and here 0 for all else."""
    labels = np.asarray(Image.open(frame / "labels.png")).astype(int)
    return labels * (labels > 1)


def matches(found: np.ndarray, truth: np.ndarray) -> dict[int, int]:
    """Each true label's found one, where their intersection over union is at least a half."""
    shared = np.zeros((truth.max() + 1, found.max() + 1))
    np.add.at(shared, (truth, found), 1)
    union = shared.sum(1)[:, None] + shared.sum(0) - shared
    pairs = np.argwhere(shared >= np.maximum(union, 1) / 2).tolist()
    return {true: own for true, own in pairs if true and own}


def counts(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Objects matched, found and truly there."""
    totals = [np.count_nonzero(np.unique(labels)) for labels in (found, truth)]
    return np.array([len(matches(found, truth)), *totals])


def score(rows) -> str:
    """Object F1, from the counts of many frames."""
    right, found, true = sum(rows)
    return f"F1 {2 * right / (found + true):.3f} ({right} right of {found} found and {true} true)"


def labelled_supports(frame: Path) -> dict[int, list[int]]:
    """The acceptable supports of each object, by true label; 1 is the table. Model-labelled."""
    listed = tomllib.loads(Path(__file__).with_name("supports.toml").read_text()).get(
        frame.name, {}
    )
    return {int(n): listed.get(str(n), [1]) for n in np.unique(true_labels(frame)) if n}


def ids_by_true_label(survey, frame: Path) -> dict[int, str]:
    """The scene's id for the table and for each true object that was found."""
    names = {number: name for name, number in survey.numbers.items()}
    found = matches(survey.labels, true_labels(frame))
    return {1: "table", **{true: names[own] for true, own in found.items()}}
