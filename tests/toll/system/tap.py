"""A loopback proxy that records plaintext gRPC calls."""

import collections
import contextlib
import socket
import threading

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA_FRAME = 0
PADDED = 8


def messages(flow):
    """The one message of each HTTP/2 stream, by the stream's number."""
    flow, bodies = bytes(flow).removeprefix(PREFACE), collections.defaultdict(bytes)
    while len(flow) >= 9:
        end = 9 + int.from_bytes(flow[:3], "big")
        if flow[3] == DATA_FRAME:
            assert not flow[4] & PADDED
            bodies[int.from_bytes(flow[5:9], "big")] += flow[9:end]
        flow = flow[end:]
    assert not any(body[:1] == b"\1" for body in bodies.values()), "a message is compressed"
    return {stream: body[5:] for stream, body in bodies.items()}


def strings(message, number):
    """A protobuf message's length-delimited fields with this number."""
    rest, found = iter(message), []

    def varint():
        value = 0
        for shift, byte in enumerate(rest):
            value |= (byte & 127) << 7 * shift
            if byte < 128:
                break
        return value

    while tag := varint():
        size = varint()
        if tag & 7 == 2:
            field = bytes(next(rest) for _ in range(size))
            found += [field] if tag >> 3 == number else []
    return found


class Tap:
    def __init__(self, server):
        self.server, self.flows = server, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.flags = ["--insecure", "--server", "{}:{}".format(*self.listener.getsockname())]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def take_calls(self):
        """Each (request, response) of the clients since last time, which must all have ended."""
        flows, self.flows = self.flows, []
        calls = [(messages(up), messages(down)) for up, down in flows]
        return [(up[stream], down.get(stream, b"")) for up, down in calls for stream in up]

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        up, down = bytearray(), bytearray()
        self.flows.append((up, down))
        with client, socket.create_connection(self.server) as server:
            answers = threading.Thread(target=self._pump, args=[server, client, down], daemon=True)
            answers.start()
            self._pump(client, server, up)
            answers.join()

    @staticmethod
    def _pump(source, sink, record):
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while piece := source.recv(1 << 16):
                record += piece
                sink.sendall(piece)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
