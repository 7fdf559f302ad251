"""The keys and values that a scene file may hold."""

from typing import Annotated, Any, ClassVar

from PIL import ImageColor
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    model_validator,
)

from ..world.colors import PALETTE, Rgb
from ..world.scene import DEFAULT_TABLE, PROPORTIONS, WIDTHS
from ..world.suggest import hint

SHAPES = tuple(shape for shape in PROPORTIONS if shape != "mesh")


def _words(text: str) -> str:
    if not (words := text.split()):
        raise ValueError("is empty")
    if not all(word.isprintable() for word in words):
        raise ValueError("holds a control character")
    return " ".join(words)


def _one_of(*valid: str) -> AfterValidator:
    def check(text: str) -> str:
        if (word := text.strip().lower()) not in valid:
            raise ValueError(f"'{text}' is not known; {hint(word, valid)}")
        return word

    return AfterValidator(check)


def rgb_of(color: str) -> Rgb:
    """Everyday colours have their own paint; any other CSS colour name works too."""
    if color in PALETTE:
        return PALETTE[color]
    if (css := color.replace(" ", "")) not in ImageColor.colormap:
        raise ValueError(f"'{color}' is not a colour name; {hint(color, PALETTE)}")
    red, green, blue, *_ = ImageColor.getrgb(css)
    return red, green, blue


def _color(text: str) -> str:
    color = _words(text.replace("_", " ").replace("-", " ")).lower()
    rgb_of(color)
    return color


def _pair(value: Any) -> Any:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError("must be two numbers in metres, such as [0.3, 0.2]")
    return value


Metres = Annotated[float, Field(allow_inf_nan=False, strict=True)]
Length = Annotated[Metres, Field(gt=0, le=1000)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)
    spellings: ClassVar[dict[str, str]] = {"colour": "color"}

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("must be a section with keys, such as [objects.red_block]")
        section: dict[str, Any] = {}
        for typed, value in given.items():
            key = cls.spellings.get(typed.lower(), typed.lower())
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{typed}'; {hint(key, cls.model_fields)}")
            if key in section:
                raise ValueError(f"'{key}' is given twice")
            section[key] = value
        return section


class ObjectEntry(_Section):
    shape: Annotated[str, _one_of(*SHAPES)] | None = None
    mesh: str | None = None
    name: Annotated[str, Field(max_length=100), AfterValidator(_words)] | None = None
    color: Annotated[str, AfterValidator(_color)] | None = None
    size: Annotated[str, _one_of(*WIDTHS)] = "medium"
    surface: Annotated[str, _one_of("flat", "irregular")] | None = None
    at: Annotated[tuple[Metres, Metres], BeforeValidator(_pair)] | None = None
    on: str | None = None
    held: StrictBool = False

    @model_validator(mode="after")
    def _is_complete(self) -> "ObjectEntry":
        if self.shape is None and self.mesh is None:
            raise ValueError(f"needs a shape ({', '.join(SHAPES)}) or a mesh")
        if self.held and (self.on or self.at):
            raise ValueError("is held, so it cannot have 'on' or 'at'")
        return self


class TableEntry(_Section):
    size: Annotated[tuple[Length, Length], BeforeValidator(_pair)] = DEFAULT_TABLE


class SceneEntry(_Section):
    table: TableEntry = Field(default_factory=TableEntry)
    objects: dict[str, ObjectEntry] = Field(default_factory=dict)
