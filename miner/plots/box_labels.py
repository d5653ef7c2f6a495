"""The text in the lattice's boxes: wrapped to a width in pixels, and cut only where boxes stay distinct."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

FONT_PIXELS = 12
FONT = "'Source Sans', Arial, Helvetica, sans-serif"  # the page's own, or else one whose widths are known
ITEM_PIXELS = 127  # a box widens to this rather than break a name; four such boxes fit half a page
USUAL_LINES = 5  # a longer label is cut to this, unless it would then read like another
# A line may end after a space, or after a mark that joins the parts of a name.
PIECES = re.compile(r".+?(?:[ =_/-](?![+|](?:[ …]|$))|$)", re.DOTALL)


def text_pixels(text: str) -> float:
    """An estimate, a little too high, of the width of `text` in Arial. There is no browser to measure it."""
    return FONT_PIXELS * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in " !'(),-./:;I[]fijlrt|":
        return 0.31
    if letter in "%@MWmw…★∅" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0 if ord(letter) > 127 else 0.88
    return 0.71 if letter.isupper() else 0.57


def wrapped(text: str, room: float) -> list[str]:
    """The `text` in lines of at most `room` pixels."""
    lines = [""]
    for piece in PIECES.findall(text):
        for part in [piece] if text_pixels(piece.rstrip()) <= room else piece:  # or letter by letter
            if lines[-1] and text_pixels((lines[-1] + part).rstrip()) > room:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines if line.strip()]


def label_lines(parts: Sequence[str], room: float) -> list[str]:
    """A label on one line if it fits `room` pixels, or else with each of its `parts` starting a line."""
    room = max(room, min(ITEM_PIXELS, max(map(text_pixels, parts))))
    flowing = wrapped(" ".join(parts), room)
    apart = [line for part in parts for line in wrapped(part, room)]
    return apart if len(flowing) > 1 and len(apart) <= USUAL_LINES + 1 else flowing


def shortened(labels: Sequence[list[str]]) -> list[list[str]]:
    """The `labels`, each a list of lines, with the middle of long ones left out if they still differ."""
    keep = [USUAL_LINES] * len(labels)
    while True:
        cut = [_cut(lines, most) for lines, most in zip(labels, keep, strict=True)]
        copies = Counter(map(tuple, cut))
        alike = [box for box, lines in enumerate(cut) if copies[tuple(lines)] > 1 and lines != labels[box]]
        if not alike:
            return cut
        for box in alike:
            keep[box] += 1


def _cut(lines: list[str], most: int) -> list[str]:
    """The end is kept too: it often holds the value that tells names apart."""
    return lines if len(lines) <= most + 1 else [*lines[: most - 1], "…", lines[-1]]
