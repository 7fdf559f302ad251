"""The robot's beliefs from a camera: live with a catalogue of known things, or from a capture."""

from collections.abc import Mapping
from dataclasses import replace

from ...models.grounding.control import Grounding
from ...models.grounding.scenes import with_relations
from ...models.perception.recognition.recognise import recognise
from ...world.devices import Camera
from ...world.scene import Scene, Source, Thing
from ..memory import Memory

GROUNDING_RECORD = "grounding"


def load_grounding(memory: Memory) -> Grounding:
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
        self._ever_seen |= sighting.numbers.keys()
        # Only the scene's description vouches for a thing that has been hidden from the start.
        places = {
            name: replace(place, source=Source.TOLD)
            if place.source is Source.REMEMBERED and name not in self._ever_seen
            else place
            for name, place in sighting.scene.places.items()
        }
        return with_relations(replace(sighting.scene, places=places), load_grounding(self._memory))
