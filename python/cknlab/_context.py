"""Calls into the library: its errors become exceptions, and its notes warnings."""

import inspect
import threading
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeAlias, TypeVar

from cknlab._native import ffi, lib

CData: TypeAlias = Any  # a pointer or a struct of cffi
T = TypeVar("T")


class Note(UserWarning):
    """A remark of the library, such as a doubt about a result's digits."""


class LimitError(MemoryError, ValueError):
    """A size is past one of the stated limits, or past the memory."""


ERRORS: dict[int, type[Exception]] = {
    lib.CKN_ERR_INPUT: ValueError,
    lib.CKN_ERR_LIMIT: LimitError,
    lib.CKN_ERR_NUMERIC: ValueError,
    lib.CKN_ERR_IO: OSError,
}
ARGUMENTS = {
    lib.CKN_SETTING_LAMBDA: "ridge",
    lib.CKN_SETTING_NYSTROM: "nystrom",
    lib.CKN_SETTING_RESAMPLE: "resample",
    lib.CKN_SETTING_FUNCTION: "function",
    lib.CKN_SETTING_DIGITS: "digits",
    lib.CKN_SETTING_SAMPLES: "samples",
}


def string(pointer: CData) -> str:
    """A message may quote a text that it has cut within a character."""
    data: bytes = ffi.string(pointer)
    return data.decode(errors="replace")


def advised(message: CData, setting: int) -> str:
    hint = f" (see the argument {ARGUMENTS[setting]})" if setting in ARGUMENTS else ""
    return string(message) + hint


def warn(text: str) -> None:
    """Issues a Note at the caller's line, outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Note, stacklevel=level)


class Context:
    """Owns what the library makes, and keeps alive what it borrows. It serves one thread.

    It is freed at the end of a `with` block, or else with its last reference.
    """

    def __init__(self) -> None:
        session = lib.session_new()
        if not session:
            raise MemoryError("out of memory; free some and try again")
        self._session = ffi.gc(session, lib.session_free)
        self._borrowed: list[object] = []
        self._raised: list[BaseException] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        ffi.release(self._session)

    def keep(self, value: T) -> T:
        self._borrowed.append(value)
        return value

    def new(self, ctype: str, value: object) -> CData:
        return self.keep(ffi.new(ctype, value))

    def struct(self, ctype: str, fields: Mapping[str, object]) -> CData:
        """To pass by value. Given a bare dict, cffi would leave the other fields undefined."""
        return self.new(f"{ctype} *", fields)[0]

    def callback(self, ctype: str, function: Callable[..., bool]) -> CData:
        """It gives False for an exception, which the call that led to it then raises."""
        raised = self._raised  # not self, which would then wait for the garbage collector
        return self.keep(ffi.callback(ctype, function, onerror=lambda _, e, __: raised.append(e)))

    def call(self, function: Callable[..., CData], *arguments: object) -> CData:
        """Calls a function that takes the context first. cffi releases the GIL meanwhile."""
        ctx = self._session.ctx
        result = self._watched(function, arguments)
        if self._raised:
            raise self._raised.pop()
        while lib.ckn_ctx_status(ctx) == lib.CKN_ERR_CANCELLED:
            # The program's own handler of Ctrl-C raised nothing, so it still wants the result.
            lib.ckn_ctx_clear(ctx)
            result = self._watched(function, arguments)

        self._pass_on_notes()
        if not lib.ckn_ok(ctx):
            message = advised(lib.ckn_ctx_message(ctx), lib.ckn_ctx_advice(ctx, 0).setting)
            raise ERRORS[lib.ckn_ctx_status(ctx)](message)
        return result

    def _watched(self, function: Callable[..., CData], arguments: tuple[object, ...]) -> CData:
        if threading.current_thread() is not threading.main_thread():
            return function(self._session.ctx, *arguments)

        try:
            lib.session_watch(self._session)
            return function(self._session.ctx, *arguments)
        finally:
            lib.session_unwatch()

    def _pass_on_notes(self) -> None:
        texts = []
        note = self._session.notes
        while note:
            texts.append(advised(note.text, note.setting))
            note = note.next

        lib.session_forget_notes(self._session)
        for text in texts:
            warn(text)
