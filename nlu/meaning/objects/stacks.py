"""Towers as people describe them. A tower, or its lower part, goes by its top object."""

import itertools
from collections.abc import Sequence

from ....world.scene import TABLE, Scene
from ..context import Context
from .matching import has_color


def column(scene: Scene, top: str) -> tuple[str, ...]:
    """An object and all that is under it, from the bottom up."""
    return (*reversed(scene.beneath(top)), top)


def top_of(scene: Scene, id: str) -> str:
    while loads := scene.resting_on(id):
        id = loads[0]
    return id


def above(scene: Scene, id: str) -> list[str]:
    return [upper for load in scene.resting_on(id) for upper in (*above(scene, load), load)]


def level(scene: Scene, id: str) -> int:
    return len(scene.beneath(id))


def stacks(context: Context, colors: Sequence[str], loose: bool, whole: bool) -> list[str]:
    """The towers of these colours; unless `whole`, the lower parts of towers too."""
    scene = context.scene
    tops = [id for id in scene.things if scene.places[id].support in scene.things]
    if whole:
        tops = [id for id in tops if scene.is_clear(id)]
    if not colors:
        return tops
    fits = {
        id: {word for word in colors if has_color(context, id, word, True)} for id in scene.things
    }
    exact = {
        id: {w for w in words if has_color(context, id, w, False)} for id, words in fits.items()
    }
    context.budget.spend(len(tops))

    def matching(words_of: dict[str, set[str]], every: bool) -> list[str]:
        columns = ((top, [words_of[id] for id in column(scene, top)]) for top in tops)
        return [
            top
            for top, words in columns
            if set().union(*words) == set(colors) and (not every or all(words))
        ]

    found = matching(exact, True) or matching(fits, True)
    if not found and loose:
        found = matching(exact, False) or matching(fits, False)
    return found


def in_order_said(context: Context, tops: Sequence[str], colors: Sequence[str]) -> list[str]:
    """Of towers with the same colours, those that have them in the order said, either way up."""

    def follows(top: str) -> bool:
        words = [
            next((word for word in colors if has_color(context, id, word, True)), "")
            for id in column(context.scene, top)
        ]
        runs = [word for word, _ in itertools.groupby(words)]
        return list(colors) in (runs, runs[::-1], words, words[::-1])

    return [top for top in tops if follows(top)]


def at_storey(scene: Scene, ids: Sequence[str], storey: str) -> list[str]:
    """Those at the top, bottom or middle of a tower, or failing that of their own kind in one."""
    loaded = {id for id in ids if not scene.is_clear(id)}
    raised = {id for id in ids if scene.places[id].support in scene.things}
    if storey == "middle":
        return [id for id in ids if id in loaded & raised]
    if storey == "top":
        found = raised - loaded or {id for id in raised if set(above(scene, id)).isdisjoint(ids)}
    else:
        found = {id for id in loaded if scene.places[id].support == TABLE}
        found = found or {id for id in loaded if set(scene.beneath(id)).isdisjoint(ids)}
    return [id for id in ids if id in found]
