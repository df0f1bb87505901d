"""Loopback proxies that cut connections, at once or at a chosen point."""

import contextlib
import re
import select
import socket
import socketserver
import threading
import time

LATE = 0.5  # seconds; long enough for a repeat of the request to get ahead
# The tag with which PostgreSQL ends a statement that changed some rows.
_CHANGED_ROWS = re.compile(rb"C\0\0\0.(INSERT 0|UPDATE|DELETE) [1-9]", re.DOTALL)
_COMMIT = re.compile(rb"COMMIT;?\0")
_HEADERS = 1  # the type of the HTTP/2 frame that starts a reply


class Trap:
    """Springs once, on the first connection that meets it."""

    def __init__(self, kind):
        self.kind, self.sprung, self._taken = kind, threading.Event(), threading.Lock()

    def take(self):
        return self._taken.acquire(blocking=False)


class Proxy(socketserver.ThreadingTCPServer):
    """Passes bytes to `target`, from `source`. With no target, it closes whatever connects."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, link, target=None, source=""):
        super().__init__(("127.0.0.1", 0), link)
        self.target, self.trap, self.ends = target, None, set()
        self.source = (source, 0)
        self.port = self.server_address[1]
        self.address = f"127.0.0.1:{self.port}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def cut(self):
        """Returns how many connections there were."""
        ends = list(self.ends)
        for end in ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        return len(ends)

    def close(self):
        self.shutdown()
        self.cut()
        self.server_close()


class _Link(socketserver.BaseRequestHandler):
    def handle(self):
        if not (target := self.server.target):
            return
        self.server.ends.add(self.request)
        with (
            contextlib.suppress(OSError),
            socket.create_connection(target, source_address=self.server.source) as self.upstream,
        ):
            self.relay()
        self.server.ends.discard(self.request)

    def relay(self):
        passes = {self.request: self.pass_request, self.upstream: self.pass_reply}
        for end in passes:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while True:
            end = select.select(list(passes), [], [])[0][0]
            if not (piece := end.recv(1 << 16)) or not passes[end](piece):
                return

    def trap_of(self, *kinds):
        trap = self.server.trap
        return trap if trap and trap.kind in kinds and trap.take() else None


class GrpcLink(_Link):
    """For plaintext. Its trap names methods, as "A|B", and loses the next reply to one.

    gRPC spells the name out only the first time on each connection, so cut those first.
    """

    awaited, unread = None, b""

    def pass_request(self, piece):
        if (trap := self.server.trap) and re.search(f"/({trap.kind})".encode(), piece):
            self.awaited = trap
        self.upstream.sendall(piece)
        return True

    def pass_reply(self, piece):
        self.unread += piece
        while len(self.unread) >= (size := 9 + int.from_bytes(self.unread[:3], "big")):
            if self.unread[3] == _HEADERS and self.awaited and self.awaited.take():
                self.awaited.sprung.set()
                return False
            self.unread = self.unread[size:]
        self.request.sendall(piece)
        return True


class HandshakeLink(_Link):
    """For TLS. Its traps, "hello" and "finished", cut a connection at that flight of the client."""

    flight = "hello"

    def pass_request(self, piece):
        if trap := self.trap_of(self.flight):
            trap.sprung.set()
            return False
        self.upstream.sendall(piece)
        return True

    def pass_reply(self, piece):
        self.flight = "finished"
        self.request.sendall(piece)
        return True


class PostgresLink(_Link):
    """Its traps wait for the COMMIT of a transaction that has changed something.

    "commit-lost" drops it. "answer-lost" lets it through, and drops its answer. "commit-late"
    closes the replica's end first, and delivers it only later.
    """

    has_changes = False

    def pass_request(self, piece):
        trap = None
        if self.has_changes and _COMMIT.search(piece):
            self.has_changes = False
            trap = self.trap_of("commit-lost", "answer-lost", "commit-late")
        if not trap:
            self.upstream.sendall(piece)
            return True
        if trap.kind == "commit-late":
            self.request.shutdown(socket.SHUT_RDWR)
            time.sleep(LATE)
        if trap.kind != "commit-lost":
            self.upstream.sendall(piece)
            self.upstream.recv(1 << 16)
        trap.sprung.set()
        return False

    def pass_reply(self, piece):
        self.has_changes |= bool(_CHANGED_ROWS.search(piece))
        self.has_changes &= not piece.endswith(b"Z\0\0\0\5I")  # no transaction is open
        self.request.sendall(piece)
        return True
