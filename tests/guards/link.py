"""A connection that does only what it is told, which no gRPC library would."""

import contextlib
import io
import select
import socket
import ssl
import struct
import time
from collections import Counter

import frames
import grpc
from frames import ACK, END_HEADERS, END_STREAM, frame
from servers import PATIENCE

CODES = {str(each.value[0]).encode(): each.name for each in grpc.StatusCode}
WAITING = ssl.SSLWantReadError, ssl.SSLWantWriteError


def dial(server, source="127.0.0.1"):
    """A socket that leaves no port waiting when it is closed."""
    plain = socket.socket()
    try:
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.settimeout(PATIENCE)
        plain.bind((source, 0))
        plain.connect(("127.0.0.1", server.port))
    except OSError:
        plain.close()
        raise
    return plain


def client_hello(identity, more_suites=0, more_bytes=0):
    """The records of a handshake's first message, with unknown suites and an unknown extension."""
    sent = ssl.MemoryBIO()
    with contextlib.suppress(ssl.SSLWantReadError):
        identity.tls.wrap_bio(ssl.MemoryBIO(), sent).do_handshake()
    usual = io.BytesIO(sent.read()[9:])  # past the heads of the record and of the message

    def take(width):
        return usual.read(int.from_bytes(usual.read(width), "big"))

    def put(width, content):
        return len(content).to_bytes(width, "big") + content

    body = usual.read(34) + put(1, take(1))
    body += put(2, take(2) + b"".join((0x7000 + i).to_bytes(2, "big") for i in range(more_suites)))
    body += put(1, take(1)) + put(2, take(2) + b"\x70\0" + put(2, bytes(more_bytes)))
    hello = b"\1" + put(3, body)
    pieces = (hello[at : at + 16_384] for at in range(0, len(hello), 16_384))
    return b"".join(b"\x16\3\1" + put(2, piece) for piece in pieces)


def is_hung_up(connection, wait=0):
    poll = select.poll()
    poll.register(connection, select.POLLRDHUP)
    return bool(poll.poll(wait * 1000))


class Link:
    """Raises ConnectionError once the server has closed it, and TimeoutError if that is silent.

    `seen` counts what the server did: calls by their status, "reset", "reply bytes" and "goaway".
    """

    def __init__(self, server, identity, source="127.0.0.1", window=frames.WIDEST_WINDOW):
        self.api_key = identity.api_key
        self.seen = Counter()
        self.calls = {}  # each open call's window
        self.unsent = {}  # what a call has left to send, and whether that ends its side
        self.next_stream, self.max_calls = 1, 2048
        self.window = self.first_window = frames.FIRST_WINDOW
        self.unacknowledged, self.inbox, self.block, self.owed = 1, b"", b"", b""
        self.header_reader = frames.HeaderReader()
        try:
            self.socket = identity.tls.wrap_socket(dial(server, source))
        except ssl.SSLError as error:
            raise ConnectionError(error) from error
        self.socket.setblocking(False)
        opening = frame(frames.SETTINGS, payload=frames.setting(frames.INITIAL_WINDOW, window))
        wider = (frames.WIDEST_WINDOW - frames.FIRST_WINDOW).to_bytes(4, "big")
        try:
            self.send(frames.PREFACE + opening + frame(frames.WINDOW, payload=wider))
            self.read_until(lambda: not self.unacknowledged)
            self.send(b"")
        except OSError:
            self.close()
            raise

    def close(self):
        self.socket.close()

    def wait(self, events, seconds=PATIENCE):
        poll = select.poll()
        poll.register(self.socket, events)
        return bool(poll.poll(seconds * 1000))

    def send(self, data, *, on_input=None, patience=PATIENCE):
        """While the server takes nothing, what it sends goes to `on_input`, or is left unread."""
        rest, self.owed = memoryview(self.owed + data if self.owed else data), b""
        events = select.POLLOUT | (select.POLLIN if on_input else 0)
        while rest:
            try:
                rest = rest[self.socket.send(rest[: 1 << 18]) :]
            except WAITING:
                if not self.wait(events, patience):
                    raise TimeoutError("the server takes nothing") from None
                if on_input:
                    on_input(self.receive(0))
            except ssl.SSLError as error:
                raise ConnectionError(error) from error

    def receive(self, seconds=PATIENCE):
        """Some bytes, or none if none came in that time."""
        while True:
            try:
                if data := self.socket.recv(1 << 16):
                    return data
                raise ConnectionError("the server closed the connection")
            except WAITING:
                if not self.wait(select.POLLIN, seconds):
                    return b""
            except ssl.SSLError as error:
                raise ConnectionError(error) from error

    def read_until(self, is_done):
        deadline = time.monotonic() + PATIENCE
        while not is_done():
            if time.monotonic() > deadline:
                raise TimeoutError("the server does not answer")
            self.take(self.receive(1))

    def sync(self):
        """Returns once the server has read all that was sent. Servers limit pings."""
        self.unacknowledged += 1
        self.send(frame(frames.SETTINGS), on_input=self.take)
        self.read_until(lambda: not self.unacknowledged)

    def new_call(self, headers, data=b"", *, ends=True):
        """The frames that open it. push() sends whatever of `data` is not among them."""
        stream, self.next_stream = self.next_stream, self.next_stream + 2
        self.calls[stream] = self.first_window
        opening = frame(frames.HEADERS, END_HEADERS, stream, headers)
        if not data:
            return opening
        self.unsent[stream] = memoryview(data), ends
        return opening + self.next_frame(stream)

    def next_frame(self, stream):
        rest, ends = self.unsent[stream]
        size = min(len(rest), frames.FRAME_BYTES, self.window, self.calls[stream])
        if size <= 0:
            return b""
        self.window -= size
        self.calls[stream] -= size
        self.seen["request bytes"] += size
        if size == len(rest):
            del self.unsent[stream]
            return frame(frames.DATA, END_STREAM * ends, stream, rest)
        self.unsent[stream] = rest[size:], ends
        return frame(frames.DATA, 0, stream, rest[:size])

    def push(self):
        """Sends what flow control allows, and returns whether that was anything."""
        pieces = []
        for stream in list(self.unsent):
            while stream in self.unsent and (piece := self.next_frame(stream)):
                pieces.append(piece)
        self.send(b"".join(pieces), on_input=self.take)
        return bool(pieces)

    def ask(self, path, request=b""):
        """The status of one small call."""
        before = self.seen.copy()
        headers = frames.call_headers(path, self.api_key)
        self.send(self.new_call(headers, frames.prefix(len(request)) + request))
        self.read_until(lambda: not self.calls)
        return next(each for each in [*CODES.values(), "reset"] if self.seen[each] > before[each])

    def take(self, data):
        data, at = self.inbox + data, 0
        while len(data) - at >= 9:
            word, flags, stream = frames.HEAD.unpack_from(data, at)
            end = at + 9 + (word >> 8)
            if end > len(data):
                break
            self.take_frame(word & 255, flags, stream, data[at + 9 : end])
            at = end
        self.inbox = data[at:]

    def take_frame(self, kind, flags, stream, payload):
        if kind == frames.DATA:
            self.seen["reply bytes"] += len(payload)
        elif kind in (frames.HEADERS, frames.CONTINUATION):
            self.block += payload
            if flags & END_HEADERS:
                fields, self.block = self.header_reader.read(self.block), b""
                self.seen["headers"] += 1
                if b"grpc-status" in fields:
                    self.end_call(stream, CODES[fields[b"grpc-status"]])
        elif kind == frames.RESET:
            self.end_call(stream, "reset")
        elif kind == frames.WINDOW and stream == 0:
            self.window += int.from_bytes(payload, "big")
        elif kind == frames.WINDOW and stream in self.calls:
            self.calls[stream] += int.from_bytes(payload, "big")
        elif kind == frames.SETTINGS and flags & ACK:
            self.unacknowledged -= 1
        elif kind == frames.SETTINGS:
            self.take_settings(dict(struct.iter_unpack(">HI", payload)))
        elif kind == frames.PING and not flags & ACK:
            self.owed += frame(frames.PING, ACK, 0, payload)
        elif kind == frames.GOAWAY:
            self.seen["goaway"] += 1

    def take_settings(self, settings):
        self.max_calls = settings.get(frames.MAX_STREAMS, self.max_calls)
        growth = settings.get(frames.INITIAL_WINDOW, self.first_window) - self.first_window
        self.first_window += growth
        self.calls = {stream: window + growth for stream, window in self.calls.items()}
        self.owed += frame(frames.SETTINGS, ACK)

    def end_call(self, stream, how):
        if self.calls.pop(stream, None) is not None:
            self.seen[how] += 1
        self.unsent.pop(stream, None)
