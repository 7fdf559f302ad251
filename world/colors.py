"""The everyday colours, as red, green and blue from 0 to 255."""

Rgb = tuple[int, int, int]

UNPAINTED: Rgb = (176, 166, 150)
PALETTE: dict[str, Rgb] = {
    "red": (215, 35, 35),
    "orange": (245, 135, 25),
    "yellow": (240, 220, 40),
    "green": (45, 165, 65),
    "cyan": (45, 205, 215),
    "blue": (40, 80, 220),
    "purple": (125, 55, 180),
    "magenta": (215, 45, 195),
    "pink": (250, 155, 185),
    "brown": (125, 78, 40),
    "white": (242, 242, 242),
    "gray": (130, 130, 130),
    "grey": (130, 130, 130),
    "black": (35, 35, 35),
}
