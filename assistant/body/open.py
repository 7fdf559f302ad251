"""The body and the scene that the settings name."""

from ...sim.scene_file import bundled_scenes, load_scene
from ...world.devices import Body
from ...world.errors import BadFile, BadInput
from ...world.limits import user_path
from ..memory import Memory
from ..settings import Settings
from .imagined import ImaginedBody

_CLOUD_SUFFIXES = (".pcd", ".ply")


def open_body(settings: Settings, memory: Memory) -> Body:
    if _is_capture(settings.scene):
        if not settings.is_imagined:
            raise BadInput(f"{settings.scene} is a capture, which no arm can touch: add --arm none")
        from .sight import scene_from_capture

        return ImaginedBody(*scene_from_capture(user_path(settings.scene), memory))
    scene = load_scene(settings.scene)
    if settings.is_imagined:
        return ImaginedBody(scene)
    from .physical import open_physical

    return open_physical(settings, scene, memory)


def _is_capture(scene: str) -> bool:
    path = user_path(scene)
    try:
        is_folder = path.is_dir()
    except OSError as error:
        raise BadFile(path, f"cannot be read ({error.strerror})") from error
    return scene not in bundled_scenes() and (is_folder or path.suffix.lower() in _CLOUD_SUFFIXES)
