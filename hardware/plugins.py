"""Arms and cameras by name: ours, and those that other packages register as entry points."""

import pkgutil
from importlib.metadata import entry_points
from typing import Any

from ..world.errors import BadInput, DeviceError
from ..world.suggest import hint

ARMS, CAMERAS = "whybot.arms", "whybot.cameras"
_OURS = {
    ARMS: {"franka": f"{__package__}.franka:FrankaArm"},
    CAMERAS: {"realsense": f"{__package__}.realsense:RealSenseCamera"},
}


def find(group: str, option: str) -> tuple[str, str]:
    """For "NAME:ADDRESS", the factory as "module:callable" and the address. Nothing is loaded."""
    known = {point.name.lower(): point.value for point in entry_points(group=group)} | _OURS[group]
    name, _, address = (part.strip() for part in option.partition(":"))
    if name.lower() not in known:
        kind, names = ("arm", ["sim", "none", *known]) if group == ARMS else ("camera", [*known])
        raise BadInput(f"--{kind} {option}: no such {kind}; {hint(name, names)}")
    return known[name.lower()], address


def load(factory: str) -> Any:
    try:
        return pkgutil.resolve_name(factory)
    except (ImportError, AttributeError) as error:
        raise DeviceError(f"the plug-in {factory} cannot be loaded: {error}") from error
