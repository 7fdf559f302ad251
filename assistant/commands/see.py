"""`whybot see`: describe RGB-D captures."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...world.answers import Message, Ref, message
from ...world.errors import BadFile, BadInput
from ...world.logic import ANY, Term
from ...world.scene import Scene
from ..settings import Settings
from .options import with_settings

if TYPE_CHECKING:
    from PIL.Image import Image

    from ...asp.analysis.analyzer import Analyzer
    from ..body.sight import Survey

_ANY_RELATION = Term("relation", (ANY, ANY, ANY))
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("frames", metavar="FRAME...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each capture.")
@click.option("--labels", type=_FOLDER, metavar="DIR", help="Write each pixel's object number.")
@click.option("--picture", type=_FOLDER, metavar="DIR", help="Write a labelled picture.")
@with_settings
def command(
    settings: Settings,
    frames: tuple[str, ...],
    as_json: bool,
    labels: Path | None,
    picture: Path | None,
) -> int:
    """Describe captures: folders of colour, depth and camera.json, or PCD or PLY files.

    A capture that cannot be read is reported and the rest are still described.
    """
    from ...asp.analysis.analyzer import Analyzer
    from ..body.sight import survey_capture
    from ..knowledge import Knowledge
    from ..memory import Memory

    if labels and picture and labels.resolve() == picture.resolve():
        raise BadInput("--labels and --picture need different folders: their files share names")
    outputs = [(labels, _label_image), (picture, _labelled_picture)]
    if labels or picture:
        _check_names(frames)
    status = 0
    with Memory(settings.memory) as memory:
        analyzer = Analyzer(Knowledge(settings, memory).axioms())
        for frame in frames:
            try:
                survey = survey_capture(Path(frame), memory)
            except BadFile as error:
                click.echo(f"whybot: {error}", err=True)
                status = error.exit_status
                continue
            for folder, draw in outputs:
                if folder:
                    _save(folder / f"{_name(frame)}.png", draw, survey)
            if as_json:
                click.echo(json.dumps(_record(frame, survey, analyzer)))
            else:
                click.echo(_words(frame, survey.scene))
    return status


def _name(frame: str) -> str:
    path = Path(frame).absolute()
    return (path.resolve() if path.name == ".." else path).name if path.is_dir() else path.stem


def _check_names(frames: tuple[str, ...]) -> None:
    first: dict[str, str] = {}
    for frame in frames:
        other = first.setdefault(_name(frame), frame)
        if Path(other).resolve() != Path(frame).resolve():
            raise BadInput(f"{other} and {frame} would both be written as {_name(frame)}.png")


def _label_image(survey: "Survey") -> "Image":
    from PIL import Image

    return Image.fromarray(survey.labels.astype("uint8" if len(survey.numbers) < 256 else "uint16"))


def _labelled_picture(survey: "Survey") -> "Image":
    from ...models.perception.description.drawing import labelled_picture

    return labelled_picture(survey.frame.color, survey.labels, survey.numbers)


def _save(path: Path, draw: Callable[["Survey"], "Image"], survey: "Survey") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draw(survey).save(path, compress_level=1)
    except OSError as error:
        raise BadFile(path, f"cannot be written ({error.strerror})") from error


def _record(frame: str, survey: "Survey", analyzer: "Analyzer") -> dict[str, Any]:
    from ...models.perception.description.describe import grasp_of

    scene, start = survey.scene, time.perf_counter()
    related = analyzer.beliefs(scene).instances(_ANY_RELATION) if scene.things else []
    ms = {**survey.ms, "total": round(survey.ms["total"] + 1000 * (time.perf_counter() - start), 2)}
    objects = [
        {
            "id": name,
            "label": survey.numbers[name],
            **{key: getattr(thing, key) for key in ("name", "color", "shape", "size", "surface")},
            "on": scene.supports[name],
            "position": scene.places[name].position,
            "extent": thing.extent,
            "yaw": scene.places[name].yaw,
            "grasp": asdict(grasp_of(thing, scene.places[name])),
        }
        for name, thing in scene.things.items()
    ]
    return {"frame": frame, "objects": objects, "relations": [r.args for r in related], "ms": ms}


def _words(frame: str, scene: Scene) -> str:
    from ...templates.builder import Wording

    say = Wording(scene).say
    count = len(scene.things)
    heading = message("scene.count", count=count) if count else message("scene.empty")
    lines = (say(_about(scene, name)) for name in scene.things)
    return "\n  ".join([f"{frame}: {say(heading)}", *lines])


def _about(scene: Scene, name: str) -> Message:
    thing, support = scene.things[name], scene.supports[name]
    within = (name, support) in scene.grounded and scene.grounded[name, support].position.relation
    return message(
        "see.inside" if within == "in" else "see.resting",
        thing=Ref(name),
        support=Ref(support),
        size=thing.size,
        surface=thing.surface,
        sides=" x ".join(f"{100 * side:.0f}" for side in thing.extent),
    )
