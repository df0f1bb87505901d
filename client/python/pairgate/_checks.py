"""Checks of arguments, before they reach the native module."""

import os
from typing import TypeVar

_T = TypeVar("_T")


def instance(value: object, kind: type[_T]) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def native_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:  # C would end the path there, and open another file
        raise ValueError("a path has a null character")
    return encoded
