"""A user's own mesh."""

from pathlib import Path

import numpy as np

from ...world.errors import BadFile
from .parts import Part

MAX_MESH_BYTES = 16 * 2**20
MAX_TRIANGLES = 40_000  # PyBullet takes 131,072 corners
MESH_SUFFIXES = (".obj", ".stl", ".ply")


def read_mesh(path: Path) -> Part:
    """Its triangles, with z up. Materials and the files that they name are never opened."""
    import trimesh

    suffix = path.suffix.lower()
    if suffix not in MESH_SUFFIXES:
        raise BadFile(path, f"is not a mesh file: use {', '.join(MESH_SUFFIXES)}")
    try:
        if path.stat().st_size > MAX_MESH_BYTES:
            raise BadFile(path, "is larger than the limit of 16 MB for a mesh")
        with path.open("rb") as file:
            mesh = trimesh.load_mesh(file, file_type=suffix[1:], skip_materials=True)
    except OSError as error:
        raise BadFile(path, f"cannot be read ({error.strerror})") from error
    except (ValueError, IndexError, KeyError, TypeError, ImportError) as error:
        raise BadFile(path, f"is not a valid {suffix[1:].upper()} mesh ({error})") from error
    if not len(mesh.faces):
        raise BadFile(path, "holds no triangles")
    if len(mesh.faces) > MAX_TRIANGLES:
        raise BadFile(path, f"has more than the limit of {MAX_TRIANGLES:,} triangles; simplify it")
    if mesh.extents.min() <= 1e-6 * mesh.extents.max():
        raise BadFile(path, "is flat: an object needs width, depth and height")
    if mesh.volume < 0:  # inside out, so it would be drawn from within
        mesh.invert()
    return Part(np.array(mesh.vertices, dtype=np.float64), np.array(mesh.faces, dtype=np.int64))
