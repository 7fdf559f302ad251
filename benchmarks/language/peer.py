"""The peer: Home Assistant's hassil, with templates for the treebank's commonest sentences."""

from hassil import Intents, recognize

COLORS = {color: color for color in ("red", "green", "blue", "yellow", "white", "gray", "cyan")} | {
    "magenta": "magenta", "pink": "magenta", "purple": "magenta", "grey": "gray",
    "turquoise": "cyan", "light blue": "cyan", "sky blue": "cyan", "dark blue": "blue",
}  # fmt: skip
SHAPES = dict.fromkeys(("block", "cube", "brick", "box"), "cube")
SHAPES |= dict.fromkeys(("pyramid", "prism", "tetrahedron"), "pyramid")


def _slot(words):
    return {"values": [{"in": said, "out": meant} for said, meant in words.items()]}


SENTENCES = [
    "<lift> <thing>",
    "<put> <thing> <on> <base>",
    "<lift> <thing> and <put> [it] <on> <base>",
]
INTENTS = Intents.from_dict(
    {
        "language": "en",
        "intents": {"Move": {"data": [{"sentences": SENTENCES}]}},
        "expansion_rules": {
            "lift": "(pick [up]|take|grab|lift|hold)",
            "put": "(put|place|move|drop|set)",
            "on": "(on|onto|over|above|(on|to) [the] top of)",
            "thing": "[the] {color} {shape}",
            "base": "[the] {color:base_color} {shape:base_shape}",
        },
        "lists": {"color": _slot(COLORS), "shape": _slot(SHAPES)},
    }
)


def move_for(text, scene):
    """The object and its new support, or nothing. Like whybot, it prefers what is clear."""
    if not (result := recognize(text, INTENTS)):
        return {}
    slots = {name: entity.value for name, entity in result.entities.items()}

    def clear_ones(color, shape):
        things = scene.things.values()
        return [
            t.id for t in things if (t.color, t.shape) == (color, shape) and scene.is_clear(t.id)
        ]

    movers = clear_ones(slots["color"], slots["shape"])
    movers = [scene.held] if scene.held in movers else movers
    bases = ["hand"]
    if "base_color" in slots:
        bases = [b for b in clear_ones(slots["base_color"], slots["base_shape"]) if [b] != movers]
    return {movers[0]: bases[0]} if len(movers) == len(bases) == 1 else {}
