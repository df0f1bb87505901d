"""Anonymous tokens, the keys that issue them, and what becomes of a spend."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum
from typing import Any

from pairgate import _native
from pairgate._checks import instance


@dataclass(frozen=True, slots=True)
class Token:
    """A signature that its issuer has never seen. `text` is what a holder sends to a backend."""

    key_name: str
    key_version: int
    message: bytes = field(repr=False)
    signature: bytes = field(repr=False)
    text: str = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "Token":
        """Takes hex in either case, after "0x" or not. Raises ValueError if it is no token."""
        return cls(**_native.parse_token(text))


def new_context() -> bytes:
    """Names one attempt to spend a token. The backend keeps it for its retries."""
    return secrets.token_bytes(16)


class Outcome(str, Enum):
    """Later releases may add outcomes, none of which means accepted."""

    UNSPECIFIED = "unspecified"
    ACCEPTED = "accepted"
    ALREADY_SPENT = "already_spent"
    INVALID = "invalid"
    UNKNOWN_KEY = "unknown_key"
    EXPIRED_KEY = "expired_key"
    SUSPENDED = "suspended"
    """Not judged, and the token keeps its value: try again once the operator has acted."""

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Redemption:
    """True only if accepted. `repeat` means that this caller and context had the success before."""

    outcome: Outcome
    repeat: bool
    key_version: int
    detail: str

    def __bool__(self) -> bool:
        return self.outcome is Outcome.ACCEPTED

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "Redemption":
        return cls(**fields | {"outcome": Outcome(fields["outcome"])})


def _seconds(length: timedelta | None) -> int | None:
    return None if length is None else int(instance(length, timedelta).total_seconds())


@dataclass(frozen=True, kw_only=True, slots=True)
class TokenTerms:
    """How a new version of a token key issues. None keeps the last version's, or the default."""

    start_time: datetime | None = None
    window: timedelta | None = None
    grace: timedelta | None = None
    cap: int | None = None
    quota: int | None = None
    renew: bool | None = None

    def _numbers(self) -> dict[str, int]:
        if self.start_time is not None and instance(self.start_time, datetime).utcoffset() is None:
            raise ValueError("start_time needs a time zone")
        numbers = {
            "start_time": None if self.start_time is None else int(self.start_time.timestamp()),
            "window": _seconds(self.window),
            "grace": _seconds(self.grace),
            "cap": self.cap,
            "quota": self.quota,
            "renew": self.renew,
        }
        return {name: number for name, number in numbers.items() if number is not None}


@dataclass(frozen=True, slots=True)
class TokenKey:
    """One version. It issues from `start_time` to `end_time`, and redeems until `expire_time`."""

    key_name: str
    key_version: int
    suite: str
    dst: str
    public_key: bytes
    announce_time: datetime
    start_time: datetime
    end_time: datetime
    expire_time: datetime
    cap: int
    quota: int
    renew: bool


@dataclass(frozen=True, slots=True)
class TokenKeyList:
    """The server's signed list, checked. Holders with the same `head` were shown the same list."""

    keys: list[TokenKey]
    head: str
    encoding: bytes = field(repr=False)

    def check_head(self, other: str) -> None:
        """Returns only if this list is the one that has another holder's head, or extends it.

        Raises KeyListError if they have forked, or if that head is longer, which leaves it unknown.
        """
        _native.check_head(self.encoding, instance(other, str))

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "TokenKeyList":
        return cls(**fields | {"keys": [TokenKey(**each) for each in fields["keys"]]})


@dataclass(frozen=True, slots=True)
class TokenUsage:
    key_version: int
    caller: str
    issued: int
