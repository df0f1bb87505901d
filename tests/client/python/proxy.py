"""A loopback proxy that loses one reply, after the server has acted on its request."""

import contextlib
import socket
import socketserver
import threading

from harness import PATIENCE

_HEADERS = 1  # the type of the HTTP/2 frame that starts a reply
_RST_STREAM = b"\0\0\4\3\0"  # that frame's length, type and flags


class LossyProxy(socketserver.ThreadingTCPServer):
    """Passes plaintext gRPC on, but for the first reply to `method`.

    It then sets `caught`, and either closes that connection or leaves it silent. With `reset`, an
    HTTP/2 error code, it resets the call and then closes.
    """

    daemon_threads = True

    def __init__(self, server, method, *, close=True, reset=None):
        super().__init__(("127.0.0.1", 0), _Link)
        host, port = server.address.split(":")
        self.target = (host, int(port))
        self.method = method.encode()
        self.close = close
        self.reset = reset
        self.caught = threading.Event()
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.flags = ["--server", self.address, "--insecure"]
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Link(socketserver.BaseRequestHandler):
    def handle(self):
        self.is_asked = False
        with socket.create_connection(self.server.target, PATIENCE) as upstream:
            for end in upstream, self.request:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            requests = threading.Thread(target=self.pass_requests, args=[upstream], daemon=True)
            requests.start()
            with contextlib.suppress(OSError):
                if self.pass_replies(upstream) or self.server.close:
                    self.request.shutdown(socket.SHUT_RDWR)
            requests.join()

    def pass_requests(self, upstream):
        seen = b""
        with contextlib.suppress(OSError):
            while piece := self.request.recv(65536):
                # gRPC writes a method's path uncompressed, the first time on each connection.
                seen = seen[-len(self.server.method) :] + piece
                self.is_asked |= self.server.method in seen
                upstream.sendall(piece)
        with contextlib.suppress(OSError):
            upstream.shutdown(socket.SHUT_RDWR)

    def pass_replies(self, upstream):
        """Returns whether it passed them all."""
        with upstream.makefile("rb") as frames:
            while len(head := frames.read(9)) == 9:
                body = frames.read(int.from_bytes(head[:3], "big"))
                if head[3] == _HEADERS and self.is_asked and not self.server.caught.is_set():
                    self.server.caught.set()
                    if (code := self.server.reset) is not None:
                        self.request.sendall(_RST_STREAM + head[5:] + code.to_bytes(4, "big"))
                    return False
                self.request.sendall(head + body)
        return True
