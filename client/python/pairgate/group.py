"""Pairings and other group operations on public inputs. `Client.compute` runs them on a server.

Nothing here is constant-time, so give it no secret. docs/reference/groups.md lays out each input
and output.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from pairgate import _native

__all__ = ["Result", "Task", "compute"]


@dataclass(frozen=True, slots=True)
class Task:
    """For example Task("bls12-381", "g1_add", p + q). `dst` is the domain tag of a hash."""

    curve: str
    op: str
    input: bytes
    encoding: Literal["standard", "evm"] = "standard"
    dst: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    """Either `output`, or in `error` a constant such as "not_in_subgroup"."""

    output: bytes
    error: str
    detail: str

    def __bool__(self) -> bool:
        # Otherwise a failed pairing check would pass an `if`.
        raise TypeError("a Result is neither true nor false; look at its output or its error")


def compute(tasks: Iterable[Task]) -> list[Result]:
    """A result for each task, with no server."""
    return [Result(**fields) for fields in _native.compute(tasks)]
