"""Writes a plot in each of our formats. The same plot always gives the same bytes."""

import io

import matplotlib
from matplotlib.figure import Figure

_UNDATED = {"png": {"Software": None}, "svg": {"Creator": None, "Date": None}}


def png_and_svg(figure: Figure) -> list[bytes]:
    pictures = {form: io.BytesIO() for form in _UNDATED}
    with matplotlib.rc_context({"svg.hashsalt": "litepqc"}):
        for form, picture in pictures.items():
            figure.savefig(picture, format=form, dpi=100, metadata=_UNDATED[form])
    return [picture.getvalue() for picture in pictures.values()]
