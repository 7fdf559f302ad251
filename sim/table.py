"""A table and its objects under physics. It runs in any process, with or without an arm."""

import math
from collections.abc import Sequence
from dataclasses import replace
from types import TracebackType
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..world.scene import DEFAULT_TABLE, FLOOR, HAND, TABLE, Placement, Point, Scene, Thing
from .bullet import Bullet
from .shapes.bodies import FRICTION, Model, make_body, make_model

TICK = 1 / 240
GRAVITY = 9.81
TABLE_HEIGHT = 0.7
TABLE_COLOR = (0.72, 0.66, 0.56)
FLOOR_COLOR = (0.3, 0.32, 0.36)
AT_REST = 0.002  # metres a second


class TableWorld:
    """Positions are of bounding boxes' centres, in the table's frame."""

    def __init__(self, scene: Scene | None = None, gui: bool = False) -> None:
        self.bullet = Bullet(gui)
        self.looks = 0  # counts changes that no body's pose shows, for those who cache pictures
        self.reset(scene)

    def reset(self, scene: Scene | None = None) -> None:
        """Start again with this scene, exactly as placed: `settle` lets gravity act."""
        self.bullet.resetSimulation()
        self.bullet.setGravity(0, 0, -GRAVITY)
        self.bullet.setPhysicsEngineParameter(
            fixedTimeStep=TICK, numSolverIterations=50, deterministicOverlappingPairs=1
        )
        self.size = scene.table if scene else DEFAULT_TABLE
        self.things: dict[str, Thing] = {}
        self.bodies: dict[str, int] = {}
        self.arm: int | None = None  # the body whose two fingers can hold things
        self._models: dict[str, Model] = {}
        width, depth = self.size
        self._table = self.add_fixture((width, depth, 0.04), (width / 2, depth / 2, -0.02))
        self._floor = self.add_fixture((12, 12, 0.2), (width / 2, depth / 2, -TABLE_HEIGHT - 0.1))
        self.paint(TABLE_COLOR, FLOOR_COLOR)
        if scene:
            for name, place in scene.places.items():
                self.add(scene.things[name], place.position, place.yaw)

    def add_fixture(self, extent: Point, centre: Point) -> int:
        """A box that never moves."""
        half = [side / 2 for side in extent]
        body: int = self.bullet.createMultiBody(
            0,
            self.bullet.createCollisionShape(self.bullet.GEOM_BOX, halfExtents=half),
            self.bullet.createVisualShape(self.bullet.GEOM_BOX, halfExtents=half),
            centre,
            useMaximalCoordinates=True,
        )
        self.bullet.changeDynamics(body, -1, lateralFriction=FRICTION)
        return body

    def paint(self, table: Sequence[float], floor: Sequence[float]) -> None:
        """Colour the background, in RGB from 0 to 1."""
        self.bullet.changeVisualShape(self._table, -1, rgbaColor=[*table, 1])
        self.bullet.changeVisualShape(self._floor, -1, rgbaColor=[*floor, 1])
        self.looks += 1

    def add(self, thing: Thing, position: Point, yaw: float = 0.0) -> None:
        self.things[thing.id] = thing
        self._models[thing.id] = model = make_model(self.bullet, thing)
        self.bodies[thing.id] = make_body(self.bullet, model, thing.rgb)
        self.put(thing.id, position, yaw)
        self.looks += 1

    def remove(self, thing: str) -> None:
        self.bullet.removeBody(self.bodies.pop(thing))
        del self.things[thing], self._models[thing]
        self.looks += 1

    def put(self, thing: str, position: Point, yaw: float = 0.0) -> None:
        """Stand it upright and still, as a person's hand would. The arm never does this."""
        turn = self.bullet.getQuaternionFromEuler((0, 0, yaw))
        centre = np.asarray(position) - self._rotation(turn) @ self._models[thing].box_centre
        self.bullet.resetBasePositionAndOrientation(self.bodies[thing], centre, turn)
        self.push(thing, (0, 0, 0))

    def push(self, thing: str, velocity: Point, spin: Point = (0, 0, 0)) -> None:
        self.bullet.resetBaseVelocity(self.bodies[thing], velocity, spin)

    def step(self, ticks: int = 1) -> None:
        for _ in range(ticks):
            self.bullet.stepSimulation()

    def settle(self, seconds: float = 2.0) -> None:
        """Run until nothing on the table moves, or for that long."""
        for _ in range(math.ceil(seconds / TICK / 12)):
            self.step(12)
            if not any(map(self._moving, self.bodies.values())):
                return

    def pose(self, thing: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Its position, and its rotation as a matrix."""
        centre, turn = self.bullet.getBasePositionAndOrientation(self.bodies[thing])
        rotation = self._rotation(turn)
        return centre + rotation @ self._models[thing].box_centre, rotation

    def supports(self) -> dict[str, str]:
        """What each object truly rests on, from its contacts."""
        self.bullet.performCollisionDetection()
        heights = {name: self.pose(name)[0][2] for name in self.bodies}
        return {name: self._support(name, heights) for name in self.bodies}

    def true_scene(self) -> Scene:
        places = {}
        things = dict(self.things)
        for name, support in self.supports().items():
            (x, y, z), rotation = self.pose(name)
            # A fallen object is described by the box that it now fills.
            up = int(np.argmax(np.abs(rotation[2])))
            along, across = (axis for axis in range(3) if axis != up)
            if up != 2:
                sides = things[name].extent
                things[name] = replace(
                    things[name], extent=(sides[along], sides[across], sides[up])
                )
            yaw = math.atan2(rotation[1, along], rotation[0, along])
            places[name] = Placement(support, (float(x), float(y), float(z)), yaw)
        return Scene(things, places, self.size)

    def close(self) -> None:
        self.bullet.disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    def _support(self, thing: str, heights: dict[str, float]) -> str:
        if heights[thing] < -0.02:
            return FLOOR
        names = {body: name for name, body in self.bodies.items()}
        fingers, bearing = set(), {}
        for contact in self.bullet.getContactPoints(bodyA=self.bodies[thing]):
            other, link, upward, distance = contact[2], contact[4], contact[7][2], contact[8]
            if distance > 0.002:
                continue
            if other == self.arm:
                fingers.add(link)
            elif other == self._table:
                bearing[TABLE] = math.inf
            elif other in names and upward > 0.3 and heights[names[other]] < heights[thing]:
                bearing[names[other]] = bearing.get(names[other], 0.0) + upward
        if len(fingers) >= 2:
            return HAND
        return max(bearing, key=bearing.__getitem__) if bearing else self._under(thing, heights)

    def _under(self, thing: str, heights: dict[str, float]) -> str:
        """For an object that touches nothing at this instant: what it will land on."""
        spot = self.pose(thing)[0][:2]
        below = [
            name
            for name, other in self.things.items()
            if heights[name] < heights[thing]
            and math.dist(self.pose(name)[0][:2], spot) < max(other.extent[:2]) / 2
        ]
        return max(below, key=heights.__getitem__, default=TABLE)

    def _moving(self, body: int) -> bool:
        velocity, spin = self.bullet.getBaseVelocity(body)
        if math.hypot(*velocity) < AT_REST and math.hypot(*spin) < 0.1:
            return False
        return bool(self.bullet.getBasePositionAndOrientation(body)[0][2] > -0.1)

    def _rotation(self, quaternion: Sequence[float]) -> NDArray[np.float64]:
        return np.reshape(self.bullet.getMatrixFromQuaternion(quaternion), (3, 3))
