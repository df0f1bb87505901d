"""Signatures and verdicts, and verification in this process."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pairgate import _native
from pairgate._checks import instance


@dataclass(frozen=True, kw_only=True, slots=True)
class VerifyItem:
    """One signature, aggregate or proof of possession.

    A signature has `public_key` and `suite`, or for a key that the server stores `key_name`. An
    aggregate has `public_keys`, with one `message` or with `messages`. One signer's
    multi-signature has one key with `messages`. `suite` is an ID or an alias such as "g2-pop", and
    `dst` replaces its domain tag.

    A proof of possession has one key, and `proof` in place of the message and the signature.
    `match_public_keys` lets public keys stand beside `key_name`: each must then be of an enabled
    version of that key.
    """

    signature: bytes = b""
    message: bytes | None = None
    public_key: bytes = b""
    suite: str = ""
    dst: str = ""
    public_keys: Sequence[bytes] = ()
    messages: Sequence[bytes] = ()
    key_name: str = ""
    key_version: int = 0
    proof: bytes | None = None
    match_public_keys: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """True only if valid. Otherwise `reason` is a constant such as "mismatch"."""

    valid: bool
    reason: str
    detail: str
    key_version: int

    def __bool__(self) -> bool:
        return self.valid


@dataclass(frozen=True, slots=True)
class Signed:
    signature: bytes
    key_version: int


@dataclass(frozen=True, slots=True)
class SignedBatch:
    signatures: list[bytes]
    key_version: int


@dataclass(frozen=True, slots=True)
class PossessionProof:
    """`suite`, `public_key` and `proof` make a VerifyItem."""

    proof: bytes
    public_key: bytes
    key_version: int
    suite: str


@dataclass(frozen=True, slots=True)
class MultiSignature:
    """One signer's signature on a set of messages. An ordinary one has a single message."""

    messages: Sequence[bytes]
    signature: bytes


def combine(suite: str, parts: Iterable[MultiSignature]) -> MultiSignature:
    """For the union of their messages, of which no two may share one. Nothing is verified."""
    checked = [instance(part, MultiSignature) for part in parts]
    return MultiSignature(**_native.combine(suite, checked))


def verify(item: VerifyItem) -> Verdict:
    """Verifies with no server."""
    return verify_batch([item])[0]


def verify_batch(items: Iterable[VerifyItem]) -> list[Verdict]:
    """One verdict for each item, with no server. An empty batch is a ValueError."""
    return [Verdict(**fields) for fields in _native.verify(items)]
