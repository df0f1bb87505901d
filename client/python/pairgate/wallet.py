"""Getting, keeping and handing out anonymous tokens."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from pairgate import _native
from pairgate._checks import instance, native_path
from pairgate.client import Client
from pairgate.errors import TokensExpiringWarning
from pairgate.tokens import Token, TokenKeyList

_Path = str | os.PathLike[str]
_Clock = Callable[[], datetime]


class TokenState(str, Enum):
    READY = "ready"
    POSSIBLY_SPENT = "possibly_spent"
    """It came back from the seed. If it was spent before, spending it again links the two."""
    TAKEN = "taken"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Balance:
    """A wallet's tokens under one version of a key."""

    key_name: str
    key_version: int
    expire_time: datetime
    ready: int
    possibly_spent: int
    taken: int
    expired: bool
    expires_soon: bool


def _warn(fields: dict[str, Any]) -> None:
    balance = Balance(**fields)
    count = balance.ready + balance.possibly_spent
    message = f"{count} of the tokens of {balance.key_name!r} will expire at {balance.expire_time}"
    warnings.warn(message, TokensExpiringWarning, stacklevel=3)


def _in_seconds(clock: _Clock | None) -> Callable[[], int] | None:
    return None if clock is None else lambda: int(instance(clock(), datetime).timestamp())


def _checked(count: int) -> int:
    if count < 0:
        raise ValueError("count is negative")
    return count


class Wallet:
    """One SQLite file, for one server and one caller. Threads and processes may share it.

    It is not encrypted: whoever reads it can spend its tokens. Any call can raise WalletError, and
    those that take a client also ServiceError and KeyListError.
    """

    def __init__(self, file: _Path, *, create: bool = True, clock: _Clock | None = None) -> None:
        self._native = _native.Wallet(native_path(file), create, _warn, _in_seconds(clock))

    @classmethod
    def restore(
        cls, file: _Path, seed: str, client: Client, *, clock: _Clock | None = None
    ) -> "Wallet":
        """Brings back this caller's unexpired tokens under the seed, all as possibly spent."""
        wallet = cls.__new__(cls)
        wallet._native = _native.Wallet.restore(
            native_path(file),
            instance(seed, str),
            instance(client, Client)._native,
            _warn,
            _in_seconds(clock),
        )
        return wallet

    def issue(self, client: Client, name: str, count: int) -> int:
        """Gets `count` tokens, and returns how many it got.

        If the last call for this name was cut short, that is finished first at no second charge,
        and its tokens count towards these.
        """
        return self._native.issue(instance(client, Client)._native, name, _checked(count))

    def take(self, name: str, *, possibly_spent: bool = False) -> Token | None:
        """Hands out the token that expires first, and never that one again."""
        taken = self._native.take(name, 1, possibly_spent)
        return Token(**taken[0]) if taken else None

    def take_many(self, name: str, count: int, *, possibly_spent: bool = False) -> list[Token]:
        """The same for up to `count`."""
        return [Token(**each) for each in self._native.take(name, _checked(count), possibly_spent)]

    def balance(self) -> list[Balance]:
        return [Balance(**fields) for fields in self._native.balance()]

    def tokens(self) -> list[tuple[Token, TokenState]]:
        """Every token, those that are taken or expired too. It changes none."""
        return [(Token(**fields), TokenState(state)) for fields, state in self._native.tokens()]

    def token_keys(self) -> TokenKeyList:
        """The server's list, as this wallet last saw it."""
        return TokenKeyList._of(self._native.token_keys())

    def refresh(self, client: Client) -> TokenKeyList:
        """The same, after fetching what is new. The wallet then holds the server to that too."""
        return TokenKeyList._of(self._native.refresh(instance(client, Client)._native))

    def seed(self) -> str:
        """All that `restore` needs, so keep it as safe as the wallet."""
        return self._native.seed()
