"""A smallest set of nodes that breaks every cycle of a graph."""

from collections.abc import Callable, Collection, Iterator, Mapping

from ..solving import best_answer, ground, number

_Graph = Mapping[int, int]  # each node's successors, as the bits of a number


def smallest_cycle_cover(
    successors: Mapping[str, Collection[str]], removed: Collection[str], tick: Callable[[], None]
) -> list[str]:
    """Cover the short cycles found so far, and look for more in what is left, until none is."""
    nodes = [node for node in successors if node not in removed]
    bits = {node: 1 << index for index, node in enumerate(nodes)}
    graph = {i: sum(bits.get(other, 0) for other in successors[n]) for i, n in enumerate(nodes)}
    known: list[str] = []
    cover: list[int] = []
    while cycles := dict.fromkeys(_short_cycles(graph, sum(1 << node for node in cover))):
        tick()
        known += (f":- {', '.join(f'not cut({node})' for node in cycle)}." for cycle in cycles)
        choice = f"{{ cut(0..{len(nodes) - 1}) }}. #minimize {{ 1,N : cut(N) }}."
        answer = best_answer(ground(choice, *known, options=["--opt-strategy=usc,disjoint"]))
        cover = [number(atom, 0) for atom in answer or ()]
    return [nodes[node] for node in cover]


def _short_cycles(graph: _Graph, cut: int) -> Iterator[tuple[int, ...]]:
    """For each node, a shortest cycle through each of the nodes that close one first."""
    for start in graph:
        seen, layers = cut | 1 << start, [1 << start & ~cut]
        while layers[-1]:
            closing = [node for node in _members(layers[-1]) if graph[node] >> start & 1]
            for node in closing:
                path = [node]
                for layer in layers[-2::-1]:
                    path.append(next(n for n in _members(layer) if graph[n] >> path[-1] & 1))
                yield tuple(sorted(path))
            if closing:
                break
            reached = 0
            for node in _members(layers[-1]):
                reached |= graph[node]
            layers.append(reached & ~seen)
            seen |= reached


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
