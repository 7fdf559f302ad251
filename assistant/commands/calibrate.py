"""`whybot calibrate`: find where the camera stands, relative to the arm."""

import functools
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...world.errors import BadInput
from ..settings import Settings

if TYPE_CHECKING:
    from ...hardware.calibration.fit import Fit

_tell = functools.partial(click.echo, err=True)


@click.command()
@click.option("--arm", default="sim", metavar="sim|franka:HOST", help="sim (default) rehearses.")
@click.option("--camera", metavar="NAME", help="Default: realsense.")
@click.option(
    "--rig",
    type=click.Path(path_type=Path),
    metavar="FILE.toml",
    help="Where the arm stands, and its limits. The calibration is kept beside it.",
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 20, min_open=True),
    default=3.0,
    metavar="MM",
    help="Refuse a fit with a larger residual (default 3).",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Places the rehearsal's camera.")
def command(arm: str, camera: str | None, rig: Path | None, tolerance: float, seed: int) -> None:
    """Have the arm place a cube at nine spots, and fit the camera's pose to what it sees."""
    settings = Settings(arm=arm, camera=camera, rig=rig)
    if not tolerance > 0:
        raise BadInput("--tolerance must be a number of millimetres")
    if settings.is_imagined:
        raise BadInput("calibration needs an arm: use --arm franka:HOST, or sim to rehearse")
    if not settings.is_simulated:
        return _on_hardware(settings, tolerance / 1000)
    if camera or rig:
        raise BadInput("--camera and --rig describe hardware: add --arm franka:HOST")
    from ..body.real.rehearsal import rehearse

    fit, error = rehearse(seed, tolerance / 1000, _tell)
    click.echo(_summary(fit))
    click.echo(f"That was a rehearsal, so nothing is kept. Its true error: {error * 1000:.1f} mm.")


def _on_hardware(settings: Settings, tolerance: float) -> None:
    from ...hardware.calibration.stored import save_poses
    from ..body.real.calibrating import calibrate
    from ..body.real.setup import Setup

    setup = Setup(settings)
    with closing(setup.open_arm()) as arm, closing(setup.open_camera()) as camera:
        height = -arm.spec.base[2] * 1000
        _tell(f"The rig says that the table's top is {height + 0:.0f} mm above the arm's foot.")
        _confirm("The arm will move. Is that right, the table clear and the stop button in hand?")
        place = "Stand a cube squarely under the fingers, and stand clear. Go on?"
        fits = calibrate(arm, camera, tolerance, lambda: _confirm(place), _tell)
    poses = [fit.pose for fit in fits]
    save_poses(setup.calibration_file, setup.camera_name, setup.rig.base, poses)
    for fit in fits:
        click.echo(_summary(fit))
    click.echo(f"Kept in {setup.calibration_file}")


def _confirm(question: str) -> None:
    click.confirm(question, abort=True, err=True)


def _summary(fit: "Fit") -> str:
    x, y, z = fit.pose[:3, 3]
    return (
        f"The camera is at ({x:.3f}, {y:.3f}, {z:.3f}) m. Residual {fit.residual * 1000:.1f} mm, "
        f"worst {fit.worst * 1000:.1f} mm, over {fit.sightings} spots."
    )
