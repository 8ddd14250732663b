"""What all results share: the command's JSON keys, its text and its figure."""

import base64
import html
import json
import os
import pathlib
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from cknlab import _values as v
from cknlab._context import CData, Context, string
from cknlab._native import ffi, lib

Question: TypeAlias = Callable[[Context], CData]
Panel: TypeAlias = str | int
Range: TypeAlias = str | Sequence[float | None]


class Answer(NamedTuple):
    """A ckn_result, and the context that keeps it alive."""

    pointer: CData
    owner: Context


def find_gnuplot() -> None:
    """Jupyter can start a kernel whose environment is not active, so its programs are not found."""
    programs = pathlib.Path(sys.prefix, "bin")
    if not shutil.which("gnuplot") and (programs / "gnuplot").exists():
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(programs)])


def option_texts(ctx: Context, separator: str, **options: object) -> list[CData]:
    """Each value as the command's option spells it, or NULL for None."""
    texts = []
    for name, value in options.items():
        items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        text = separator.join("" if item is None else str(item) for item in items)
        texts.append(ffi.NULL if value is None else v.c_text(ctx, text, name))
    return texts


class Result:
    """Has the keys of the command's JSON as attributes, and its text as its repr.

    A value that is not finite is None, and NaN in an array. A figure is drawn on request. A result
    that was pickled has kept its numbers, but is computed again to be drawn or compared.
    """

    _arrays: ClassVar[dict[str, type]] = {}  # the lists that become arrays
    version: str

    def __init__(self, question: Question) -> None:
        self._question = question
        self._answer: Answer | None = None
        self._png: bytes | None = None

        pointer = self._answered().pointer
        self._text = string(lib.ckn_result_text(pointer))
        self._json = string(lib.ckn_result_json(pointer))
        for key, value in self.to_dict().items():
            is_array = key in self._arrays
            setattr(self, key, np.array(value, self._arrays[key]) if is_array else value)

    def _answered(self) -> Answer:
        if self._answer is None:
            ctx = Context()
            self._answer = Answer(self._question(ctx), ctx)
        return self._answer

    def _array(self) -> v.Floats | None:
        answer = self._answered()
        array = lib.ckn_result_array(answer.pointer)
        return v.borrowed(array.data, *array.shape[0 : array.axes]).copy() if array.data else None

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON object, in plain Python values."""
        document: dict[str, Any] = json.loads(self._json)
        return document

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_answer": None}

    def __repr__(self) -> str:
        return self._text.rstrip("\n")


class Plotted(Result):
    """A result that has a figure, which a notebook shows under its text."""

    def plot(
        self,
        path: v.Path,
        *,
        size: str | None = None,
        font: str | None = None,
        panel: Panel | Sequence[Panel] | None = None,
        title: str | None = None,
        xrange: Range | None = None,
        yrange: Range | None = None,
    ) -> None:
        """Saves the figure as .png, .svg, .pdf, .eps or .tex.

        A size is like "3.25inx2in", and a font like "Times,8". A panel is a word of its title, its
        number from 1, or "all"; give a list for several. A range is like (0.1, 100) or (None, 100).
        """
        find_gnuplot()
        answer = self._answered()
        with Context() as ctx:
            look = option_texts(ctx, ",", size=size, font=font)
            view = option_texts(ctx, ",", panel=panel, title=title)
            ranges = option_texts(ctx, ":", xrange=xrange, yrange=yrange)

            figure = ctx.call(lib.ckn_result_figure, answer.pointer)
            lib.ckn_figure_set_look(figure, *look)  # saving raises the errors of both
            lib.ckn_figure_set_view(figure, *view, *ranges)
            ctx.call(lib.ckn_figure_save, figure, v.c_path(ctx, path))

    def _drawn(self) -> bytes:
        if self._png is None:
            find_gnuplot()
            answer = self._answered()
            with Context() as ctx:
                figure = ctx.call(lib.ckn_result_figure, answer.pointer)
                png = ctx.call(lib.ckn_figure_draw, figure, b"png")
                self._png = bytes(ffi.buffer(png.data, png.size))
        return self._png

    def _repr_png_(self) -> bytes | None:
        try:
            return self._drawn()
        except OSError:  # the HTML says why
            return None

    def _repr_html_(self) -> str:
        try:
            data = base64.b64encode(self._drawn()).decode()
            figure = f'<img alt="Figure" style="max-width:100%" src="data:image/png;base64,{data}">'
        except OSError as error:
            figure = f"<p>{html.escape(str(error))}</p>"
        return f"<pre>{html.escape(repr(self))}</pre>{figure}"
