"""Rules of the kinds that users write, each with its meaning in Python. See plan_oracle."""

from support.plan_oracle import Law


def _default(law, head, complement):
    return Law(
        f"{head} :- {law.text}, not {complement}.", law.forbids, unstable=law.unstable, default=True
    )


def _against(rng, action, body, forbids):
    """An executability condition, which one time in three is only a default."""
    head = f"-occurs({action},I)"
    if rng.random() < 1 / 3:
        return _default(Law(body, forbids), head, head[1:])
    return Law(f"{head} :- {body}.", forbids)


def _unstable(body, unstable, default):
    head = "-holds(stable(A),I)"
    if default:
        return _default(Law(body, unstable=unstable), head, head[1:])
    return Law(f"{head} :- {body}.", unstable=unstable)


def thesis_laws(things, whole_tower=False):
    """Nothing stays on an irregular surface; small bases and tall towers are usually unstable."""
    relation, depth = ("above", None) if whole_tower else ("on", 1)
    return [
        _unstable(
            f"holds(relation({relation},A,B),I), has_surface(B,irregular)",
            lambda s, a: any(things[b].surface == "irregular" for b in s.beneath(a)[:depth]),
            default=False,
        ),
        _unstable(
            "holds(small_base(A),I)",
            lambda s, a: (
                things[a].size != "small" and any(things[b].size == "small" for b in s.beneath(a))
            ),
            default=True,
        ),
        _unstable("holds(tower_height(A,N),I), N > 4", lambda s, a: s.height(a) > 4, default=True),
    ]


def colour_on_colour(rng, things, start):
    upper, lower = (things[t].color for t in rng.choices(list(things), k=2))
    return _against(
        rng,
        "putdown(robot,A,B)",
        f"has_color(A,{upper}), has_color(B,{lower}), step(I)",
        lambda s, a, to: to in things and (things[a].color, things[to].color) == (upper, lower),
    )


def off_the_table(rng, things, start):
    size = rng.choice(list(things.values())).size
    return _against(
        rng,
        "putdown(robot,A,table)",
        f"has_size(A,{size}), step(I)",
        lambda s, a, to: to == "table" and things[a].size == size,
    )


def never_lifted(rng, things, start):
    thing = rng.choice(list(things))
    return _against(
        rng, f"pickup(robot,{thing})", "step(I)", lambda s, a, to: (a, to) == (thing, "hand")
    )


def locked_by_another(rng, things, start):
    thing, key = rng.sample(list(things), 2)
    support = start[key] if start[key] != "hand" else "table"
    return _against(
        rng,
        f"pickup(robot,{thing})",
        f"holds(relation(on,{key},{support}),I)",
        lambda s, a, to: (a, to) == (thing, "hand") and s[key] == support,
    )


def unlocked_by_another(rng, things, start):
    thing, key, support = rng.sample(list(things), 3)
    negation = rng.choice(["not holds", "-holds"])
    return _against(
        rng,
        f"pickup(robot,{thing})",
        f"step(I), {negation}(relation(on,{key},{support}),I)",
        lambda s, a, to: (a, to) == (thing, "hand") and s[key] != support,
    )


def limited_table(rng, things, start):
    most = len(start.loads("table")) + rng.choice([0, 0, 1])
    count = "#count { X : holds(relation(on,X,table),I) }"
    if rng.random() < 0.5:
        return Law(
            f":- step(I), {count} > {most}.", allows_state=lambda s: len(s.loads("table")) <= most
        )
    return _against(
        rng,
        "putdown(robot,A,table)",
        f"object(A), step(I), {count} >= {most}",
        lambda s, a, to: to == "table" and len(s.loads("table")) >= most,
    )


def low_towers(rng, things, start):
    most = rng.choice([2, 3])
    return _against(
        rng,
        "putdown(robot,A,B)",
        f"object(A), holds(tower_height(B,N),I), N >= {most}",
        lambda s, a, to: to in things and s.height(to) >= most,
    )


def no_heavier_on_lighter(rng, things, start):
    weight = {"small": 1, "medium": 2, "large": 3}
    helpers = " ".join(f"weight(A,{n}) :- has_size(A,{size})." for size, n in weight.items())
    return Law(
        f"{helpers} -occurs(putdown(robot,A,B),I) :- weight(A,M), weight(B,N), M > N, step(I).",
        lambda s, a, to: to in things and weight[things[a].size] > weight[things[to].size],
    )


def never_above(rng, things, start):
    upper, lower = rng.sample(list(things), 2)
    if lower in start.beneath(upper):
        upper, lower = lower, upper
    fluent = rng.choice([f"above,{upper},{lower}", f"below,{lower},{upper}"])
    return Law(
        f":- holds(relation({fluent}),I).", allows_state=lambda s: lower not in s.beneath(upper)
    )


def tallest_first(rng, things, start):
    return Law(
        "outranked(A,I) :- holds(tower_height(A,M),I), holds(tower_height(_,N),I), N > M + 1.\n"
        "-occurs(pickup(robot,A),I) :- outranked(A,I).",
        lambda s, a, to: to == "hand" and any(s.height(b) > s.height(a) + 1 for b in things),
    )


def shaky_over_colour(rng, things, start):
    colour = rng.choice(list(things.values())).color
    return _unstable(
        f"holds(relation(above,A,B),I), has_color(B,{colour})",
        lambda s, a: any(things[b].color == colour for b in s.beneath(a)),
        default=rng.random() < 0.7,
    )


def crushed_by_load(rng, things, start):
    return _unstable(
        "holds(relation(below,A,B),I), has_size(B,large), not has_size(A,large)",
        lambda s, a: (
            things[a].size != "large"
            and any(a in s.beneath(b) and things[b].size == "large" for b in things)
        ),
        default=rng.random() < 0.7,
    )


def lifted_once(rng, things, start):
    thing = rng.choice(list(things))
    texts = [
        f":- #count {{ I : occurs(pickup(robot,{thing}),I) }} > 1.",
        f"-occurs(pickup(robot,{thing}),I) :- occurs(pickup(robot,{thing}),J), step(I), J < I.",
    ]
    mark = ("lifted", thing)
    return Law(
        rng.choice(texts),
        lambda s, a, to: (a, to) == (thing, "hand") and mark in s.marks,
        effect=lambda s, a, to, after: after.marked(mark) if (a, to) == (thing, "hand") else after,
    )


def no_second_trip(rng, things, start):
    text = ":- object(A), #count { I : occurs(putdown(robot,A,B),I) } >= 2."
    return Law(
        text,
        lambda s, a, to: to != "hand" and ("placed", a) in s.marks,
        effect=lambda s, a, to, after: after if to == "hand" else after.marked(("placed", a)),
    )


def wet_paint(rng, things, start):
    """Whatever is put on one object gets wet for good, and nothing goes on what is wet."""
    pot = rng.choice(list(things))
    return Law(
        f"holds(wet(A),I+1) :- occurs(putdown(robot,A,{pot}),I).\n"
        "holds(wet(A),I+1) :- holds(wet(A),I), not -holds(wet(A),I+1).\n"
        "-occurs(putdown(robot,A,B),I) :- holds(wet(B),I), object(A).",
        lambda s, a, to: ("wet", to) in s.marks,
        effect=lambda s, a, to, after: after.marked(("wet", a)) if to == pot else after,
    )


def knocked_down(rng, things, start):
    """Lifting one object knocks another, if its top is free, down to the table."""
    lifted, knocked = rng.sample(list(things), 2)

    def effect(before, thing, to, after):
        struck = (thing, to) == (lifted, "hand") and not before.loads(knocked)
        return after.moved(knocked, "table") if struck else after

    return Law(
        f"holds(relation(on,{knocked},table),I+1) :- occurs(pickup(robot,{lifted}),I),\n"
        f"    not holds(relation(on,_,{knocked}),I).",
        effect=effect,
    )


KINDS = (
    colour_on_colour, off_the_table, never_lifted, locked_by_another, unlocked_by_another,
    limited_table, low_towers, no_heavier_on_lighter, never_above, tallest_first,
    shaky_over_colour, crushed_by_load, lifted_once, no_second_trip, wet_paint, knocked_down,
)  # fmt: skip
