"""A toll with one enrolled unit, and a radio that hears everything that it sends."""

import itertools
import json
import math
import queue
import signal
import socket
import subprocess
import threading
import time
from collections import defaultdict, namedtuple

from databases import editing
from toll_site import DAWN, DAY, PATIENCE, SAMPLE_TARIFF, SiteCase

# In the sample tariff at night, an interval costs 0, 1 and 2 tokens there, at 4 cents each.
FREE, RING, CENTRE = (52.30, 13.40), (52.4799, 13.40), (52.4801, 13.40)
FAR_RING = (52.62, 13.40)
PRICE = 4
SETTLEMENT = DAWN + 4 * DAY  # of the first period

Heard = namedtuple("Heard", "port period interval time latitude longitude key")


def decode(datagram, port):
    def number(start, end):
        return int.from_bytes(datagram[start:end], "big", signed=True)

    place = number(19, 23) / 1e7, number(23, 27) / 1e7
    return Heard(port, number(4, 8), number(9, 14), number(14, 19), *place, datagram[59:92])


def is_conflict(one, other):
    """By the sample tariff's top speed and margin, and a flat map of Berlin."""
    east = (one.longitude - other.longitude) * math.cos(math.radians(one.latitude))
    metres = 111_195 * math.hypot(one.latitude - other.latitude, east)
    reach = 300 / 3.6 * (abs(one.time - other.time) + 1) + 2 * 50
    return one.interval != other.interval or metres > reach


def keys(heard):
    return {each.key for each in heard}


class Air:
    def __init__(self):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        self.socket.bind(("127.0.0.1", 0))
        self.address = "{}:{}".format(*self.socket.getsockname())
        self.arrived, self.all = queue.Queue(), []
        self.thread = threading.Thread(target=self.listen)
        self.thread.start()

    def listen(self):
        while (got := self.socket.recvfrom(2048))[0] != b"stop":
            self.arrived.put(got)

    def next(self):
        datagram, (_, port) = self.arrived.get(timeout=PATIENCE)
        if datagram == b"mark":
            return None
        self.all.append(decode(datagram, port))
        return self.all[-1]

    def take(self):
        """What was sent since the last time."""
        self.socket.sendto(b"mark", self.socket.getsockname())
        return list(iter(self.next, None))

    def close(self):
        self.socket.sendto(b"stop", self.socket.getsockname())
        self.thread.join()
        self.socket.close()


class GarageCase(SiteCase):
    terms = ()  # of the first period
    credit_limit = "1000.00"

    def setUp(self):
        super().setUp()
        self.air = Air()
        self.addCleanup(self.air.close)
        self.announce("first", "--end", "2033-05-20", *self.terms)
        self.unit = self.folder / "unit.db"
        self.vehicle("enrol", "--code-file", "-", stdin=self.code_for("B-PG 1"))

    def tearDown(self):
        """Whatever a test did to a unit, it must not have signed a conflict."""
        self.air.take()
        by_token = defaultdict(set)
        for each in self.air.all:
            by_token[each.key].add(each._replace(port=0))
        for claims in by_token.values():
            for pair in itertools.combinations(claims, 2):
                self.assertFalse(is_conflict(*pair), pair)

    def announce(self, name, *words):
        self.cli("period", "announce", name, "--tariff", SAMPLE_TARIFF, *words)

    def code_for(self, plate):
        sheet = f"plate,account,class,credit_limit\n{plate},fleet-1,car,{self.credit_limit}\n"
        (row,) = self.rows("vehicles", "import", self.file("vehicles.csv", sheet))
        return row["code"].encode()

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def words(self, *words, unit=None):
        clock = [] if self.tls else ["--clock-file", self.clock]
        return ["vehicle", *words, "--unit", unit or self.unit, *clock]

    def vehicle(self, *words, unit=None, **options):
        return self.rows(*self.words(*words, unit=unit), **options)

    def refused(self, cause, *words, unit=None, status=2, **options):
        result = self.cli(*self.words(*words, unit=unit), status=status, **options)
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual(result.stdout, b"")

    def trip(self, *stops, name="trip.csv"):
        """Each stop is seconds after dawn, and a place."""
        rows = [f"{DAWN + second},{place[0]},{place[1]}\n" for second, place in stops]
        return self.file(name, "time,latitude,longitude\n" + "".join(rows))

    def drive_words(self, trip, *words):
        return ["drive", trip, "--radio", self.air.address, *words]

    def drive(self, *stops, **options):
        """What was heard. The command's own summary is left in `self.summary`."""
        self.air.take()
        (self.summary,) = self.vehicle(*self.drive_words(self.trip(*stops), "--at-once"), **options)
        return self.air.take()

    def drive_past_a_reader(self, datagrams):
        where = ["--position", "{},{}".format(*RING), "--radio", "127.0.0.1:0", "--camera", "-"]
        words = ["--name", "gate-1", "--folder", self.folder / "reader", "--clock-file", self.clock]
        argv = self.command("--json", "reader", "run", *words, *where)
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(argv, **pipes) as reader:

            def wait_until(count, least):
                for _ in range(20 * PATIENCE):
                    reader.send_signal(signal.SIGUSR1)
                    if json.loads(reader.stdout.readline())[count] >= least:
                        return
                    time.sleep(0.05)

            try:
                radio = reader.stdout.readline().decode().split()[-1]
                wait_until("periods", 1)
                self.vehicle("drive", self.trip((1, RING)), "--radio", radio, "--at-once")
                wait_until("datagrams", datagrams)
            finally:
                reader.terminate()
                reader.communicate(timeout=PATIENCE)

    def assert_has(self, row, **expected):
        self.assertEqual({name: row[name] for name in expected}, expected)

    def assert_usage(self, unit=None, **expected):
        (row,) = self.vehicle("usage", unit=unit)
        self.assert_has(row, **expected)

    def bills(self):
        """The server's own count."""
        lines = self.rows("account", "statement", "fleet-1")
        return [line for line in lines if line["type"] == "bill"]

    def settle(self, **options):
        self.set_time(SETTLEMENT)
        (row,) = self.vehicle("settle", **options)
        return row

    def sql(self, statement, unit=None):
        with editing(unit or self.unit) as database:
            return database.execute(statement).fetchall()

    def lose_the_reply(self):
        """Leaves the file as a crash does between a charge and its reply."""
        self.sql("DELETE FROM tokens")
        self.sql("UPDATE requests SET state = 0")

    def restored(self, *words, name="restored.db"):
        seed = self.cli(*self.words("seed")).stdout
        unit = self.folder / name
        self.vehicle("restore", "--seed-file", "-", *words, stdin=seed, unit=unit)
        return unit
