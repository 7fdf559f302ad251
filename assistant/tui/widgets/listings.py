"""The beliefs and the rules, which are drawn only when someone looks at them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from textual.visual import VisualType
from textual.widgets import OptionList

from ....world.logic import Origin
from ..text import bullet, plain

if TYPE_CHECKING:
    from ...knowledge import RuleLine

Item = TypeVar("Item")
_ORDER = (Origin.TAUGHT, Origin.FILE, Origin.LEARNED, Origin.BUILT_IN)


class _Listing(OptionList, Generic[Item]):
    def __init__(self) -> None:
        super().__init__()
        self._items: Sequence[Item] = ()
        self._drawn: Sequence[Item] = ()
        self._on_view = False

    def show_items(self, items: Sequence[Item]) -> None:
        self._items = items
        if self._on_view and items != self._drawn:
            self._drawn = items
            self.set_options(self.rows(items))

    def rows(self, items: Sequence[Item]) -> list[VisualType]:
        raise NotImplementedError

    def on_show(self) -> None:
        self._on_view = True
        self.show_items(self._items)

    def on_hide(self) -> None:
        self._on_view = False


class Beliefs(_Listing[str]):
    def rows(self, items: Sequence[str]) -> list[VisualType]:
        return [bullet(plain(line)) for line in items]


class Rules(_Listing["RuleLine"]):
    def rows(self, items: Sequence["RuleLine"]) -> list[VisualType]:
        return [
            bullet(
                plain(rule.english),
                plain(_standing(rule), "$text-accent"),
                plain(rule.asp, "dim"),
            )
            for rule in sorted(items, key=lambda rule: _ORDER.index(Origin(rule.origin)))
        ]


def _standing(rule: "RuleLine") -> str:
    return f"{rule.origin}{' default' * rule.default}, strength {rule.strength:.2f}"
