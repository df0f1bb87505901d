"""Identity-based encryption, in this process. `Client` gets the keys from a server.

An identity is 1 to 1,024 bytes of UTF-8 with no control characters, and is compared exactly. The
associated data is not in the ciphertext, and decryption needs the same again.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from pairgate import _native
from pairgate._checks import instance

__all__ = [
    "IdentityKey",
    "MasterKey",
    "Readable",
    "Recipient",
    "Writable",
    "decrypt",
    "decrypt_stream",
    "encrypt",
    "encrypt_stream",
    "recipient_of",
]


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> int | None: ...


@dataclass(frozen=True, slots=True)
class MasterKey:
    """The public half of one version of a server's ibe key. It encrypts to every identity."""

    key_name: str
    key_version: int
    suite: str
    public_key: bytes
    encoding: bytes = field(repr=False)

    @classmethod
    def decode(cls, encoding: bytes) -> "MasterKey":
        return cls(**_native.master_key(encoding))


class IdentityKey:
    """Decrypts for one identity. It comes from `Client.extract_key`, or from `decode`."""

    def __init__(self, native: _native.IdentityKey) -> None:
        self._native = instance(native, _native.IdentityKey)

    @classmethod
    def decode(cls, encoding: bytes) -> "IdentityKey":
        """Raises ValueError unless the secret in it is its identity's."""
        return cls(_native.IdentityKey(encoding))

    @property
    def encoding(self) -> bytes:
        """It holds the secret, unencrypted, in memory that Python does not wipe."""
        return self._native.encoding()

    @property
    def identity(self) -> str:
        return self._native.identity()

    @property
    def master(self) -> MasterKey:
        return MasterKey(**self._native.master())

    def __repr__(self) -> str:
        return f"<IdentityKey of {self.identity!r}>"


@dataclass(frozen=True, slots=True)
class Recipient:
    key_name: str
    key_version: int
    identity: str


def recipient_of(ciphertext: bytes) -> Recipient:
    """Which key opens it, from its first 2,048 bytes. Only decryption shows that this is true."""
    return Recipient(**_native.recipient_of(ciphertext))


def encrypt(key: MasterKey, identity: str, plaintext: bytes, associated_data: bytes = b"") -> bytes:
    ciphertext = io.BytesIO()
    # BytesIO alone would take None for an empty message.
    encrypt_stream(key, identity, io.BytesIO(memoryview(plaintext)), ciphertext, associated_data)
    return ciphertext.getvalue()


def decrypt(key: IdentityKey, ciphertext: bytes, associated_data: bytes = b"") -> bytes:
    plaintext = io.BytesIO()
    decrypt_stream(key, io.BytesIO(memoryview(ciphertext)), plaintext, associated_data)
    return plaintext.getvalue()


def encrypt_stream(
    key: MasterKey, identity: str, source: Readable, sink: Writable, associated_data: bytes = b""
) -> None:
    """Between binary files, in constant memory."""
    master = instance(key, MasterKey).encoding
    _native.encrypt(master, identity, source.read, _whole_writes(sink), associated_data)


def decrypt_stream(
    key: IdentityKey, source: Readable, sink: Writable, associated_data: bytes = b""
) -> None:
    """Each piece that is written is authentic, but the plaintext is whole only if this returns."""
    secret = instance(key, IdentityKey)._native
    _native.decrypt(secret, source.read, _whole_writes(sink), associated_data)


def _whole_writes(sink: Writable) -> Callable[[bytes], None]:
    def write(data: bytes) -> None:
        # An unbuffered file may take only a part.
        while data:
            count = sink.write(data)
            if count == 0 or (count is None and isinstance(sink, io.RawIOBase)):
                raise BlockingIOError("the sink takes no more bytes")
            data = b"" if count is None else data[count:]

    return write
