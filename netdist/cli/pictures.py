"""Figures as files."""

from __future__ import annotations

import gc
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netdist.cli.output import open_output
from netdist.plot._common import require_matplotlib

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "pdf", "svg", "eps", "tif", "tiff", "jpg", "jpeg")
PRINT_DPI = 300
MAX_PIXELS = 6000
"""On a figure's longer side. A figure with a line for each of 400 names is about a metre wide."""

# Text stays editable text, and the same input gives the same bytes.
_STYLE: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "netdist"}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_picture(path: Path) -> None:
    """Refuse, before any work, a picture that could not be made."""
    if _format(path) not in FORMATS:
        raise ValueError(f"the name of a picture must end in .{', .'.join(FORMATS)}: {path}")
    require_matplotlib()


def save_picture(path: Path, draw: Callable[[], Figure]) -> None:
    picture = render(draw, _format(path))
    with open_output(path) as file:
        file.write(picture)


def render(draw: Callable[[], Figure], file_format: str, dpi: float = PRINT_DPI) -> bytes:
    """The figure that ``draw`` returns, made without a window."""
    import matplotlib

    matplotlib.use("agg")
    from matplotlib import pyplot

    picture = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        figure = draw()
        dpi = min(dpi, MAX_PIXELS / figure.get_size_inches().max())
        figure.savefig(picture, format=file_format, dpi=dpi, metadata=_UNDATED.get(file_format))
        lacks_letters = _lacks_letters(figure)
        pyplot.close(figure)
    del figure
    gc.collect()  # a figure refers to itself, and its pixels would outlive the next one
    _pass_on(caught, lacks_letters, file_format)
    return picture.getvalue()


def _lacks_letters(figure: Figure) -> bool:
    from matplotlib.font_manager import FontProperties, findfont, get_font
    from matplotlib.text import Text

    font = get_font(findfont(FontProperties()))
    letters = set("".join(text.get_text() for text in figure.findobj(Text))) - {"\n"}
    return not all(font.get_char_index(ord(letter)) for letter in letters)


def _pass_on(caught: list[warnings.WarningMessage], lacks_letters: bool, file_format: str) -> None:
    """matplotlib gives a plain UserWarning for each missing letter. A browser has its own fonts."""
    others = [str(w.message) for w in caught if not (lacks_letters and w.category is UserWarning)]
    if len(others) < len(caught) and file_format != "svg":
        others.append("the font lacks some letters of the names; an .svg picture keeps them")
    for text in dict.fromkeys(others):
        warnings.warn(text, stacklevel=1)


def _format(path: Path) -> str:
    return path.suffix[1:].lower()
