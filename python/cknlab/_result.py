"""What all results share: the command's JSON keys, its text and its figure."""

import base64
import html
import json
import os
import pathlib
import shutil
import sys
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from cknlab import _values as v
from cknlab._context import CData, Context, string
from cknlab._native import ffi, lib

Question: TypeAlias = Callable[[Context], CData]


class Answer(NamedTuple):
    """A ckn_result, and the context that keeps it alive."""

    pointer: CData
    owner: Context


def find_gnuplot() -> None:
    """Jupyter can start a kernel whose environment is not active, so its programs are not found."""
    programs = pathlib.Path(sys.prefix, "bin")
    if not shutil.which("gnuplot") and (programs / "gnuplot").exists():
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(programs)])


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

    def plot(self, path: v.Path, *, size: str | None = None, font: str | None = None) -> None:
        """Saves the figure as .png, .svg, .pdf, .eps or .tex.

        A size is like "3.25inx2in", and a font like "Times,8".
        """
        find_gnuplot()
        answer = self._answered()
        with Context() as ctx:
            figure = ctx.call(lib.ckn_result_figure, answer.pointer)
            c_size = ffi.NULL if size is None else v.c_text(ctx, size, "size")
            c_font = ffi.NULL if font is None else v.c_text(ctx, font, "font")
            lib.ckn_figure_set_look(figure, c_size, c_font)  # the next call raises its error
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
