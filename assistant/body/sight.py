"""The robot's beliefs from a camera: live with a catalogue of known things, or from a capture."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ...models.grounding.control import Grounding
from ...models.grounding.pairs import Cloud
from ...models.grounding.scenes import with_relations
from ...models.perception.description.describe import describe
from ...models.perception.points import Labels
from ...models.perception.recognition.recognise import recognise
from ...models.perception.segmentation.segment import segment
from ...world.devices import Camera
from ...world.errors import BadFile, BadInput
from ...world.frame import Frame, Picture
from ...world.limits import MAX_OBJECTS
from ...world.scene import Scene, Source, Thing
from ..memory import Memory

GROUNDING_RECORD = "grounding"


def load_grounding(memory: Memory) -> Grounding:
    with memory.reporting():
        return Grounding.from_record(memory.record(GROUNDING_RECORD))


class CameraEyes:
    """Finds the catalogue's things in calibrated RGB-D frames."""

    def __init__(
        self,
        camera: Camera,
        catalogue: Mapping[str, Thing],
        table: tuple[float, float],
        memory: Memory,
    ) -> None:
        self._camera, self._catalogue, self._table = camera, dict(catalogue), table
        self._memory = memory
        self._ever_seen: set[str] = set()
        self._views_needed = 1

    def look(self, expected: Scene | None) -> Scene:
        frames = [self._camera.capture(view) for view in range(self._views_needed)]
        sighting = recognise(frames, self._catalogue, self._table, expected)
        while not sighting.complete and len(frames) < self._camera.views:
            frames.append(self._camera.capture(len(frames)))
            sighting = recognise(frames, self._catalogue, self._table, expected)
        # A table that needed another view once will need it again.
        self._views_needed = len(frames)
        self._catalogue |= {
            n: t for n, t in sighting.scene.things.items() if n not in self._catalogue
        }
        self._ever_seen |= sighting.numbers.keys()
        # Only the scene's description vouches for a thing that has been hidden from the start.
        places = {
            name: replace(place, source=Source.TOLD)
            if place.source is Source.REMEMBERED and name not in self._ever_seen
            else place
            for name, place in sighting.scene.places.items()
        }
        return with_relations(replace(sighting.scene, places=places), load_grounding(self._memory))


@dataclass(frozen=True, eq=False)
class Survey:
    """What one frame shows, with no catalogue to go by."""

    frame: Frame
    scene: Scene
    labels: Labels  # at the frame's size: 0 for table and background, 1 and up for objects
    numbers: Mapping[str, int]  # each thing's label
    ms: Mapping[str, float]  # segmentation, and the total from frame to relations


def survey_frame(frame: Frame, grounding: Grounding) -> Survey:
    start = time.perf_counter()
    found = segment(frame)
    segmented = time.perf_counter()
    if (count := int(found.view_labels.max(initial=0))) > MAX_OBJECTS:
        raise BadInput(f"shows {count} objects; the limit is {MAX_OBJECTS}")
    described = describe(found, calibrated=frame.pose is not None)
    clouds = {name: Cloud(points) for name, points in described.points.items()}
    scene = with_relations(described.scene, grounding, clouds)
    ms = {"segmentation": segmented - start, "total": time.perf_counter() - start}
    rounded = {part: round(1000 * seconds, 2) for part, seconds in ms.items()}
    return Survey(frame, scene, found.labels, described.labels, rounded)


def survey_capture(path: Path, memory: Memory) -> Survey:
    from ...models.perception.reading.capture import read_capture

    grounding = load_grounding(memory)
    try:
        return survey_frame(read_capture(path), grounding)
    except BadFile:
        raise
    except BadInput as error:
        raise BadFile(path, str(error)) from error


def scene_from_capture(path: Path, memory: Memory) -> tuple[Scene, Picture]:
    from ...models.perception.description.drawing import boxes_of

    survey = survey_capture(path, memory)
    return survey.scene, Picture(survey.frame.color, boxes_of(survey.labels, survey.numbers))
