"""A real reader, with a radio, a camera and a link to the server that the test controls."""

import contextlib
import hashlib
import json
import os
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import threading
import time
from datetime import datetime, timezone

from databases import editing
from toll_site import DAWN, DAY, PATIENCE, SAMPLE_TARIFF, SiteCase

CENTRE = (52.52, 13.40)  # an interval costs two tokens here
FAR = (52.52, 13.45)  # and here, 3 km away
END = DAWN + 7 * DAY


def utc(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def endpoint(address):
    host, port = address.rsplit(":", 1)
    return host, int(port)


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.02)
    return result


def forged(datagram):
    """A made-up token in a broadcast that is well signed: its P-256 key and nonce are both 1."""
    x = 0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296
    n = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
    body = datagram[:59] + b"\3" + x.to_bytes(32, "big") + datagram[92:-64]
    fields = [b"pairgate toll 1 broadcast", body]
    digest = hashlib.sha256(b"".join(len(f).to_bytes(4, "big") + f for f in fields)).digest()
    s = (int.from_bytes(digest, "big") + x) % n
    return body + x.to_bytes(32, "big") + s.to_bytes(32, "big")


class Line(socketserver.ThreadingTCPServer):
    """Passes plaintext calls on while it `is_up`, and goes down rather than pass `cut_at`."""

    daemon_threads = True

    def __init__(self, address):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target, self.is_up, self.cut_at, self.sent = endpoint(address), True, None, bytearray()
        self.flags = ["--server", f"127.0.0.1:{self.server_address[1]}", "--insecure"]
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        line = self.server
        with contextlib.suppress(OSError), socket.create_connection(line.target) as upstream:
            other = {self.request: upstream, upstream: self.request}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                end = select.select(list(other), [], [])[0][0]
                piece = end.recv(1 << 20)
                if line.cut_at and line.cut_at in piece:
                    line.is_up, line.cut_at = False, None
                if not piece or not line.is_up:
                    return
                if end is self.request:
                    line.sent += piece
                other[end].sendall(piece)


class Reader:
    def __init__(self, argv, log, state):
        self.log = log
        env = os.environ | {"XDG_STATE_HOME": str(state)}
        with log.open("ab") as errors:
            pipe = subprocess.PIPE
            self.process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=errors, env=env)
        line = self.process.stdout.readline().decode()
        assert line.startswith("listening on "), log.read_text()
        self.radio = endpoint(line.split()[-1])

    def counts(self):
        self.process.send_signal(signal.SIGUSR1)
        return json.loads(self.process.stdout.readline())

    def wait_for(self, **wanted):
        eventually(
            lambda: wanted.items() <= self.counts().items(),
            lambda: f"{wanted} is not in {self.counts()}\n{self.log.read_text()}",
        )

    def wait_for_note(self, text):
        eventually(lambda: text in self.log.read_text(), self.log.read_text)

    def stop(self, status=0, how=signal.SIGTERM):
        self.process.send_signal(how)
        assert self.process.wait(PATIENCE) == status, self.log.read_text()
        return json.loads(self.process.stdout.read())

    def kill(self):
        with self.process:
            self.process.kill()


class ReaderCase(SiteCase):
    name = "gate-1"

    def setUp(self):
        super().setUp()
        self.now = int(time.time()) if self.tls else DAWN
        self.camera, self.home = self.folder / "camera", self.folder / "reader"
        self.state = self.folder / "reader-state"
        self.line = Line(self.server.address)
        self.addCleanup(self.line.close)
        self.datagrams = self.passages = 0
        self.advance(0 if self.tls else 60)  # nothing is asked in a period's first seconds

    def announce(self, *words, name="may", end=END):
        self.cli("period", "announce", name, "--tariff", SAMPLE_TARIFF, "--end", utc(end), *words)

    def vehicle(self, plate, *words):
        sheet = f"plate,account,class,credit_limit\n{plate},fleet-1,car,1000\n".encode()
        code = self.rows("vehicles", "import", "-", stdin=sheet)[0]["code"].encode()
        unit = self.folder / f"{len(list(self.folder.glob('*.unit')))}.unit"
        self.cli("vehicle", "enrol", "--unit", unit, "--code-file", "-", stdin=code)
        self.cli("vehicle", "register", "--unit", unit, *(words or ["--count", 12]))
        return unit

    def clone(self, unit):
        return shutil.copy(unit, unit.with_suffix(".clone"))

    def socket(self):
        radio = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(radio.close)
        radio.bind(("127.0.0.1", 0))
        radio.settimeout(PATIENCE)
        return radio

    def broadcasts(self, unit, *fixes):
        """The two datagrams of each (time, place), by default here and now."""
        fixes = fixes or [(self.now, CENTRE)]
        trip = "time,latitude,longitude\n" + "".join(f"{t},{p[0]},{p[1]}\n" for t, p in fixes)
        ear = self.socket()
        radio = "{}:{}".format(*ear.getsockname())
        words = ["drive", "-", "--unit", unit, "--at-once", "--radio", radio]
        words += [] if self.tls else ["--clock-file", self.clock]
        self.cli("vehicle", *words, stdin=trip.encode())
        distinct = {}
        while len(distinct) < 2 * len(fixes):
            distinct[ear.recv(2048)] = None
        return list(distinct)

    def words(self, camera=None, position=CENTRE):
        return [
            *(
                "reader",
                "run",
                "--name",
                self.name,
                "--folder",
                self.home,
                "--radio",
                "127.0.0.1:0",
            ),
            *("--position", "{},{}".format(*position), "--camera", camera or self.camera),
            *([] if self.tls else ["--clock-file", self.clock]),
        ]

    def launch(self, via=None, **options):
        argv = self.command("--json", *self.words(**options), via=via or self.line.flags)
        self.reader = Reader(argv, self.folder / "reader.log", self.state)
        self.addCleanup(self.reader.kill)
        self.datagrams = self.passages = 0
        return self.reader

    def start(self, **options):
        """A reader with a schedule, that has been listening for long enough to judge."""
        if self.camera.is_file():
            self.camera.unlink()
        self.launch(**options).wait_for(periods=1)
        self.advance(6)
        return self.reader

    def advance(self, seconds=11):
        """A leap of half a minute during an upload would get the reader quarantined."""
        self.now += seconds
        self.set_time(self.now)

    def send(self, datagrams):
        """From a new address, which it returns."""
        radio = self.socket()
        for datagram in datagrams:
            radio.sendto(datagram, self.reader.radio)
        self.datagrams += len(datagrams)
        self.reader.wait_for(datagrams=self.datagrams)
        return "{}:{}".format(*radio.getsockname())

    def write(self, text):
        with self.camera.open("ab") as camera:
            camera.write(text if isinstance(text, bytes) else text.encode())

    def see(self, plate, **fields):
        self.write(json.dumps({"plate": plate, **fields}) + "\n")
        self.passages += 1
        self.reader.wait_for(passages=self.passages)

    def drive_past(self, plate, datagrams, **fields):
        self.see(plate, sources=[self.send(datagrams)], **fields)

    def finish(self, status=0, **wanted):
        """Lets the last passage's window end, stops the reader, and checks its counts."""
        self.advance()
        counts = self.reader.stop(status)
        self.assertEqual({name: counts[name] for name in wanted}, wanted, counts)

    def cases(self):
        return sorted((case["kind"], case["plate"]) for case in self.rows("case", "list"))

    def health(self):
        return self.rows("readers", "list")[0]

    def sql(self, statement, *rows):
        with editing(self.home / "queue.db") as queue:
            return (
                queue.executemany(statement, rows) if rows else queue.execute(statement).fetchall()
            )

    def on_disk(self):
        files = [*self.home.rglob("*"), *self.plate_keys(), self.reader.log]
        return b"".join(file.read_bytes() for file in files if file.is_file())

    def plate_keys(self):
        return [*self.state.glob("pairgate/readers/*"), *self.home.glob("plate-keys/*")]
