"""The client of a pairgated server."""

import copy
import io
import math
import os
import warnings
from collections.abc import Iterable
from typing import Literal

from pairgate import _native
from pairgate._checks import instance, native_path
from pairgate.errors import WeakKeyWarning
from pairgate.group import Result, Task
from pairgate.ibe import IdentityKey, MasterKey, Readable, Writable, _whole_writes
from pairgate.keys import StoredKey
from pairgate.signatures import PossessionProof, Signed, SignedBatch, Verdict, VerifyItem
from pairgate.tokens import Redemption, TokenKeyList, TokenTerms, TokenUsage

_LONGEST_SECONDS = 365 * 86_400


def _milliseconds(seconds: float) -> int:
    return math.ceil(1000 * min(max(seconds, -1), _LONGEST_SECONDS))


def _numbers(terms: TokenTerms | None) -> dict[str, int]:
    return {} if terms is None else instance(terms, TokenTerms)._numbers()


class Client:
    """Safe to share between threads, but not across a fork. Calls block, without the GIL.

    A call raises ServiceError if the server fails it. A `version` of 0 is the key's newest.
    """

    def __init__(
        self,
        server: str = "",
        *,
        profile: str | os.PathLike[str] = "",
        insecure: bool = False,
        ca: str = "",
        certificate: str = "",
        private_key: str = "",
        api_key: str = "",
        server_name: str = "",
        connect_timeout: float = 5,
        request_timeout: float = 300,
        retry_timeout: float = 30,
    ) -> None:
        """Connects on first use. A profile gives the options left empty. Timeouts are seconds."""
        self._native = _native.Client(
            server=server,
            profile=native_path(profile),
            insecure=insecure,
            ca=ca,
            certificate=certificate,
            private_key=private_key,
            api_key=api_key,
            server_name=server_name,
            connect_timeout=_milliseconds(connect_timeout),
            request_timeout=_milliseconds(request_timeout),
            retry_timeout=_milliseconds(retry_timeout),
        )

    def with_timeout(self, seconds: float) -> "Client":
        """A client on the same connection whose calls, retries included, end this long from now."""
        bounded = copy.copy(self)
        bounded._native = self._native.with_timeout(_milliseconds(seconds))
        return bounded

    def verify(self, item: VerifyItem) -> Verdict:
        return self.verify_batch([item])[0]

    def verify_batch(self, items: Iterable[VerifyItem]) -> list[Verdict]:
        """One verdict for each of any number of items. An empty batch is a ValueError."""
        return [Verdict(**fields) for fields in self._native.verify(items)]

    def aggregate(self, suite: str, signatures: Iterable[bytes]) -> bytes:
        return self._native.aggregate(suite, signatures)

    def compute(self, tasks: Iterable[Task]) -> list[Result]:
        """A result for each of any number of tasks. A bad task gets an error in its result."""
        return [Result(**fields) for fields in self._native.compute(tasks)]

    def sign(self, name: str, message: bytes, *, version: int = 0) -> Signed:
        batch = self.sign_batch(name, [message], version=version)
        return Signed(batch.signatures[0], batch.key_version)

    def sign_batch(self, name: str, messages: Iterable[bytes], *, version: int = 0) -> SignedBatch:
        """Any number of messages, all with one version."""
        return SignedBatch(**self._native.sign(name, messages, version))

    def prove_possession(self, name: str, *, version: int = 0) -> PossessionProof:
        """In the pop suites only."""
        return PossessionProof(**self._native.prove_possession(name, version))

    def create_key(
        self,
        name: str,
        purpose: Literal["sign", "token", "ibe", "agree"],
        *,
        suite: str = "",
        dst: str = "",
        terms: TokenTerms | None = None,
    ) -> StoredKey:
        """With no suite, g1-basic, or for an agree key scott."""
        key = StoredKey._of(self._native.create_key(name, purpose, suite, dst, _numbers(terms)))
        if key.warning:
            warnings.warn(key.warning, WeakKeyWarning, stacklevel=2)
        return key

    def rotate_key(self, name: str, *, terms: TokenTerms | None = None) -> StoredKey:
        """Adds a version, for use from now, or for a token key from the start of its window."""
        return StoredKey._of(self._native.rotate_key(name, _numbers(terms)))

    def get_key(self, name: str) -> StoredKey:
        return StoredKey._of(self._native.get_key(name))

    def redeem(self, name: str, token: str, context: bytes) -> Redemption:
        """For the backend that accepts tokens of the key `name`: verifies one and marks it spent.

        `context` is from new_context(). After a ServiceError, call again with the same one.
        """
        return self.redeem_batch(name, [(token, context)])[0]

    def redeem_batch(self, name: str, spends: Iterable[tuple[str, bytes]]) -> list[Redemption]:
        """The same for any number of tokens, each with a context of its own."""
        # Whatever text a holder sends gets an outcome, lone surrogates included.
        encoded = [
            (instance(token, str).encode(errors="replace"), context) for token, context in spends
        ]
        return [Redemption._of(fields) for fields in self._native.redeem(name, encoded)]

    def token_keys(self) -> TokenKeyList:
        """Asks with no credential."""
        return TokenKeyList._of(self._native.token_keys())

    def token_usage(self, name: str) -> list[TokenUsage]:
        return [TokenUsage(**fields) for fields in self._native.token_usage(name)]

    def master_key(self, name: str, *, version: int = 0) -> MasterKey:
        return MasterKey(**self._native.master_key(name, version))

    def extract_key(self, name: str, identity: str, *, version: int = 0) -> IdentityKey:
        """The identity's private key, checked against its master key."""
        return IdentityKey(self._native.extract_key(name, identity, version))

    def decrypt(
        self, name: str, identity: str, ciphertext: bytes, associated_data: bytes = b""
    ) -> bytes:
        """Opens a ciphertext for this identity, with a grant of ibe.decrypt or ibe.extract.

        The server is sent only the header, and keeps the identity's key.
        """
        source, plaintext = io.BytesIO(memoryview(ciphertext)), io.BytesIO()
        self.decrypt_stream(name, identity, source, plaintext, associated_data)
        return plaintext.getvalue()

    def decrypt_stream(
        self,
        name: str,
        identity: str,
        source: Readable,
        sink: Writable,
        associated_data: bytes = b"",
    ) -> None:
        """The same in constant memory. The plaintext is whole only if this returns."""
        self._native.decrypt(name, identity, source.read, _whole_writes(sink), associated_data)
