"""The bytes of HTTP/2 (RFC 9113) and of its headers (RFC 7541)."""

import ctypes
import struct

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, RESET, SETTINGS, PING, GOAWAY, WINDOW, CONTINUATION = 0, 1, 3, 4, 6, 7, 8, 9
END_STREAM, ACK, END_HEADERS = 1, 1, 4
MAX_STREAMS, INITIAL_WINDOW = 3, 4
CANCEL = (8).to_bytes(4, "big")
FRAME_BYTES = 16_384
FIRST_WINDOW, WIDEST_WINDOW = 65_535, 2**31 - 1
HEAD = struct.Struct(">IBI")  # the length and the type share the first four bytes


def frame(kind, flags=0, stream=0, payload=b""):
    return HEAD.pack(len(payload) << 8 | kind, flags, stream) + payload


def setting(name, value):
    return struct.pack(">HI", name, value)


def prefix(length):
    """What gRPC puts before a message."""
    return b"\0" + length.to_bytes(4, "big")


def with_length(text):
    if len(text) < 127:
        return bytes([len(text)]) + text.encode()
    digits, rest = [127], len(text) - 127
    while rest >= 128:
        digits.append(rest & 127 | 128)
        rest >>= 7
    return bytes([*digits, rest]) + text.encode()


def header(name, value, *, remembered=False):
    """NEWEST_HEADER stands for the last one that is remembered."""
    return (b"\x40" if remembered else b"\0") + with_length(name) + with_length(value)


NEWEST_HEADER = b"\xbe"


def call_headers(path, api_key=None):
    fields = {":method": "POST", ":scheme": "https", ":path": path, ":authority": "localhost"}
    fields |= {"content-type": "application/grpc", "te": "trailers"}
    fields |= {"authorization": f"Bearer {api_key}"} if api_key else {}
    return b"".join(header(*each) for each in fields.items())


def header_frames(stream, block):
    pieces = [block[at : at + FRAME_BYTES] for at in range(0, len(block), FRAME_BYTES)]
    return b"".join(
        frame(CONTINUATION if i else HEADERS, END_HEADERS * (i + 1 == len(pieces)), stream, piece)
        for i, piece in enumerate(pieces)
    )


class Field(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("value", ctypes.c_char_p),
        ("lengths_and_flags", ctypes.c_size_t * 3),
    )


class HeaderReader:
    """nghttp2's decoder, for the header blocks of one connection."""

    library = ctypes.PyDLL("libnghttp2.so.14")
    library.nghttp2_hd_inflate_hd2.restype = ctypes.c_ssize_t
    FINAL, EMIT = 1, 2

    def __init__(self):
        self.state = ctypes.c_void_p()
        if self.library.nghttp2_hd_inflate_new(ctypes.byref(self.state)) != 0:
            raise MemoryError

    def __del__(self):
        self.library.nghttp2_hd_inflate_del(self.state)

    def read(self, block):
        fields, field, flags = {}, Field(), ctypes.c_int()
        outputs = ctypes.byref(field), ctypes.byref(flags)
        while not flags.value & self.FINAL:
            size = ctypes.c_size_t(len(block))
            used = self.library.nghttp2_hd_inflate_hd2(self.state, *outputs, block, size, 1)
            if used < 0:
                raise ValueError("the server sent a malformed block of headers")
            block = block[used:]
            if flags.value & self.EMIT:
                fields[field.name] = field.value
        self.library.nghttp2_hd_inflate_end_headers(self.state)
        return fields
