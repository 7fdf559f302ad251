"""A scene and a rule that tests of the interface own, so that bundled scenes may change."""

SCENE = """
[objects.red]
shape = "cube"
color = "red"
at = [0.2, 0.2]

[objects.blue]
shape = "cube"
color = "blue"
on = "red"

[objects.green]
shape = "cube"
color = "green"
at = [0.4, 0.15]
"""
RULE = "-occurs(putdown(robot,A,B),I) :- has_color(A,red), has_color(B,green), step(I).\n"


def write_table(folder, scene=SCENE):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rule.lp").write_text(RULE)
    (folder / "table.toml").write_text(scene)
    return folder / "table.toml"
