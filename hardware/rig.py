"""The rig file: where a real arm stands, and the limits that it keeps to."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ..world.arm import ArmSpec, HandPose, HandShape
from ..world.errors import BadFile
from ..world.limits import read_text
from ..world.suggest import hint

Metres = Annotated[float, Field(ge=-3, le=3, strict=True)]
Length = Annotated[float, Field(gt=0, le=1.5, strict=True)]


class Rig(BaseModel):
    """Metres, seconds and newtons, in the table's frame. The defaults are slow and soft."""

    model_config = ConfigDict(frozen=True)

    base: tuple[Metres, Metres, Metres] = (0.3, -0.3, 0.0)
    reach: tuple[Metres, Metres, Metres, Metres] = (0.03, 0.02, 0.57, 0.33)
    ceiling: Length = 0.35
    park: tuple[Metres, Metres, Metres] = (0.3, 0.05, 0.42)
    speed: Annotated[float, Field(gt=0, le=1, strict=True)] = 0.25
    force: Annotated[float, Field(gt=0, le=100, strict=True)] = 20.0
    grip_force: Annotated[float, Field(gt=0, le=70, strict=True)] = 20.0
    finger_length: Length = HandShape().finger_length
    finger_thickness: Length = HandShape().finger_thickness
    finger_width: Length = HandShape().finger_width
    opening: Length = HandShape().opening

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: dict[str, Any]) -> dict[str, Any]:
        lowered = {key.lower(): value for key, value in given.items()}
        if len(lowered) < len(given):
            raise ValueError("a key is given twice, in different letter case")
        for key in lowered.keys() - cls.model_fields.keys():
            raise ValueError(f"unknown key '{key}'; {hint(key, cls.model_fields)}")
        return lowered

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        left, front, right, back = self.reach
        if left >= right or front >= back:
            raise ValueError("reach: must be [x_min, y_min, x_max, y_max]")
        if self.park[2] < self.ceiling:
            raise ValueError("park: must be no lower than the ceiling, to pass over every tower")
        return self

    @property
    def spec(self) -> ArmSpec:
        hand = HandShape(self.opening, self.finger_width, self.finger_thickness, self.finger_length)
        return ArmSpec(self.base, self.reach, self.ceiling, HandPose(*self.park), hand)

    def to_base(self, pose: HandPose) -> HandPose:
        """In the frame that arms use: x ahead, y to the left, and yaw 0 closing along y."""
        x, y, z = self.base
        return replace(pose, x=pose.y - y, y=x - pose.x, z=pose.z - z)

    def to_table(self, pose: HandPose) -> HandPose:
        x, y, z = self.base
        return replace(pose, x=x - pose.y, y=y + pose.x, z=z + pose.z)


def read_rig(path: Path) -> Rig:
    try:
        return Rig.model_validate(tomllib.loads(read_text(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, f"is not valid TOML: {error}") from error
    except ValidationError as error:
        raise invalid(path, error) from error


def invalid(path: Path, error: ValidationError) -> BadFile:
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    return BadFile(path, cause, ".".join(map(str, first["loc"])))
