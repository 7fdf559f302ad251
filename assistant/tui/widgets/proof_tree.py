"""The proof behind the last answer. Unlike Textual's tree it wraps, as sentences need."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from ...events import Proof
from ..text import Hanging, plain

Address = tuple[int, ...]  # the child's number at each level
_DEEPEST_INDENT = 6


class ProofTree(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "unfold(True)", "Unfold", show=False),
        Binding("left", "unfold(False)", "Fold", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._roots: Sequence[Proof] = ()
        self._unfolded: set[Address] = set()
        self._rows: list[Address] = []

    def on_mount(self) -> None:
        self._redraw()

    def show_proof(self, roots: Sequence[Proof]) -> None:
        if roots != self._roots:
            self._roots, self._unfolded = roots, {(number,) for number in range(len(roots))}
            self._redraw()

    @on(OptionList.OptionSelected)
    def _toggle(self, event: OptionList.OptionSelected) -> None:
        self.action_unfold(self._rows[event.option_index] not in self._unfolded)

    def action_unfold(self, unfold: bool) -> None:
        if (row := self.highlighted) is not None and self._rows:
            (self._unfolded.add if unfold else self._unfolded.discard)(self._rows[row])
            self._redraw()
            self.highlighted = row

    def _visible(self, nodes: Sequence[Proof], above: Address) -> Iterator[tuple[Address, Proof]]:
        for number, node in enumerate(nodes):
            yield (address := (*above, number)), node
            if address in self._unfolded:
                yield from self._visible(node.because, address)

    def _redraw(self) -> None:
        self._rows, options = [], []
        for address, node in self._visible(self._roots, ()):
            mark = "•" if not node.because else "▼" if address in self._unfolded else "▶"
            indent = "  " * min(len(address) - 1, _DEEPEST_INDENT)
            options.append(
                Option(Hanging(plain(f"{indent}{mark} ", "$text-primary"), plain(node.text)))
            )
            self._rows.append(address)
        nothing = Option(plain("Ask why, and the proof appears here."), disabled=True)
        self.set_options(options or [nothing])
