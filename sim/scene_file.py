"""Scene files, bundled or the user's own."""

import tomllib
from pathlib import Path

from pydantic import ValidationError

from ..world.errors import BadFile
from ..world.limits import MAX_OBJECTS, read_text, user_path
from ..world.scene import FLOOR, HAND, TABLE, Scene, Thing, make_thing
from ..world.suggest import find_name, hint
from .scene_layout import LayoutError, lay_out
from .scene_schema import ObjectEntry, SceneEntry, rgb_of

_BUNDLED = Path(__file__).with_name("scenes")
_RESERVED_IDS = (TABLE, HAND, FLOOR, "robot")


def bundled_scenes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.toml"))}


def load_scene(name_or_path: str | Path) -> Scene:
    path = _locate(str(name_or_path))
    entry = _read(path)
    if len(entry.objects) > MAX_OBJECTS:
        raise BadFile(path, f"has {len(entry.objects)} objects; the limit is {MAX_OBJECTS}")
    try:
        things = {key: _thing(key, found, path) for key, found in entry.objects.items()}
        supports = {key: _support(key, entry) for key in things}
        spots = {key: found.at for key, found in entry.objects.items() if found.at}
        return Scene(things, lay_out(things, supports, spots, entry.table.size), entry.table.size)
    except LayoutError as error:
        raise BadFile(path, error.cause, f"objects.{error.thing}") from error


def _locate(name: str) -> Path:
    path, bundled = user_path(name), bundled_scenes()
    if not path.is_file() and (known := find_name(name, bundled)):
        return bundled[known]
    if not path.exists() and not path.suffix:
        raise BadFile(name, f"is neither a file nor a bundled scene; {hint(name, bundled)}")
    return path


def _read(path: Path) -> SceneEntry:
    try:
        entry = SceneEntry.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise BadFile(path, f"is not valid TOML: {error}") from error
    except RecursionError as error:
        raise BadFile(path, "is nested too deeply to be a scene") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise BadFile(path, cause, ".".join(map(str, first["loc"]))) from error
    if not entry.model_fields_set:
        raise BadFile(path, "is empty; a scene has sections such as [objects.red_block]")
    return entry


def _thing(key: str, entry: ObjectEntry, path: Path) -> Thing:
    if key.lower() in _RESERVED_IDS:
        raise LayoutError(key, f"'{key}' is reserved; give the object another id")
    if not key.strip() or not key.isprintable():
        raise LayoutError(repr(key), "an id must be printable text")
    mesh = (path.parent / entry.mesh).resolve() if entry.mesh else None
    if mesh and not mesh.is_file():
        raise LayoutError(key, f"its mesh '{entry.mesh}' is not a file")
    rgb = rgb_of(entry.color) if entry.color else None
    shape = entry.shape or "mesh"
    return make_thing(key, shape, entry.color, entry.size, entry.name, entry.surface, mesh, rgb)


def _support(key: str, scene: SceneEntry) -> str:
    entry = scene.objects[key]
    if entry.held:
        return HAND
    on = TABLE if entry.on is None else entry.on.strip()
    if on.lower() == TABLE:
        return TABLE
    if found := find_name(on, scene.objects):
        return found
    raise LayoutError(key, f"is on '{on}', which is no object here; {hint(on, scene.objects)}")
