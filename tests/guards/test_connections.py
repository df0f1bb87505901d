"""The listener: its time limits, its caps, and running out of descriptors."""

import contextlib
import resource
import tempfile
import time
import unittest
from pathlib import Path

from api import Client, rpcs_of
from link import Link, client_hello, dial, is_hung_up
from servers import DESCRIPTORS, PATIENCE, Server, eventually
from toll_target import DAY, import_vehicles, tariff, unit_key

CHECK, INFO = "/grpc.health.v1.Health/Check", "/pairgate.v1.InfoService/GetServerInfo"
UNHURRIED = {"handshake_seconds": 600, "idle_seconds": 600}


class Connections(unittest.TestCase):
    def setUp(self):
        self.stack = contextlib.ExitStack()
        self.addCleanup(self.stack.close)
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))

    def start(self, name, *words, **limits):
        server = self.stack.enter_context(Server(self.folder / name, *words, limits=limits))
        eventually(server.is_ready, "the server is ready")
        return server

    def pairgated(self, **limits):
        return self.start("keys", "pairgated", **limits)

    def toll(self, signer, **limits):
        link = ["--pairgated-profile", signer.profile]
        return self.start("toll", "pairgate-toll", "serve", *link, **limits)

    def link(self, server, identity=None, source="127.0.0.1"):
        link = Link(server, identity or server.stranger, source)
        self.stack.callback(link.close)
        return link

    def served(self, *arguments, **options):
        link = self.link(*arguments, **options)
        self.assertEqual(link.ask(CHECK), "OK")
        return link

    def survivors(self, links):
        def answers(link):
            with contextlib.suppress(ConnectionError):
                return link.ask(CHECK) == "OK"

        return list(filter(answers, links))

    def test_idle_strangers_and_slow_handshakes_are_closed_but_not_idle_callers(self):
        server = self.pairgated(handshake_seconds=2, idle_seconds=2)
        caller = self.link(server, server.admin)
        self.assertEqual(caller.ask(INFO), "OK")
        silent, slow = (self.stack.enter_context(dial(server)) for _ in range(2))
        strangers = [self.link(server), self.served(server)]
        slow.sendall(client_hello(server.stranger, more_bytes=12_000)[:1000])

        def has_dripped_in_vain():
            with contextlib.suppress(ConnectionError):
                slow.sendall(b"\0")
            return is_hung_up(slow)

        eventually(has_dripped_in_vain, "a slow handshake is closed")
        for each in silent, *(link.socket for link in strangers):
            self.assertTrue(is_hung_up(each, PATIENCE))
        self.assertFalse(is_hung_up(caller.socket, 1))
        self.assertEqual(caller.ask(INFO), "OK")

    def test_an_outsize_hello_gets_no_handshake(self):
        server = self.pairgated(**UNHURRIED)

        def is_answered(**more):
            with dial(server) as plain, contextlib.suppress(ConnectionError):
                plain.sendall(client_hello(server.stranger, **more))
                return plain.recv(1) == b"\x16"
            return False

        self.assertTrue(is_answered(more_suites=100, more_bytes=8000))
        self.assertFalse(is_answered(more_suites=257))
        self.assertFalse(is_answered(more_bytes=40_000))

    def test_an_address_has_a_cap_and_its_newest_connections_are_served(self):
        server = self.pairgated(connections=64, connections_per_address=8, **UNHURRIED)
        other = self.served(server, source="127.0.0.3")
        crowd = [self.served(server, source="127.0.0.2") for _ in range(20)]
        self.assertEqual(self.survivors([other, *crowd]), [other, *crowd[-8:]])

    def test_past_the_cap_in_all_those_with_the_most_give_way(self):
        server = self.pairgated(connections=32, connections_per_address=32, **UNHURRIED)
        modest = [self.served(server, server.admin), self.served(server, source="127.0.0.9")]
        crowd = [self.served(server, source=f"127.0.0.{2 + i % 3}") for i in range(90)]
        self.assertEqual(self.survivors(modest), modest)
        self.assertEqual(len(self.survivors(crowd)), 30)

    def test_a_caller_with_every_connection_shuts_out_no_stranger(self):
        server = self.pairgated(connections=32, **UNHURRIED)
        early = self.served(server)
        crowd = [self.served(server, server.admin) for _ in range(64)]
        late = self.served(server)
        self.assertEqual(self.survivors([early, *crowd, late]), [early, *crowd[-30:], late])

    def test_a_fleet_behind_one_address_is_served(self):
        server = self.toll(self.pairgated(), idle_seconds=600)  # however slowly this test runs
        rpcs, plates = rpcs_of(server), [f"VAN{i}" for i in range(1500)]
        with Client(server.address, server.admin, rpcs) as admin:
            terms = {"end_time": (int(time.time()) // DAY + 30) * DAY, "tariff": tariff()}
            admin("OperatorService/AnnouncePeriod", name="first", **terms)
            codes = import_vehicles(admin, plates)
        enrol, get_unit = (rpcs[f"RegistrationService/{each}"] for each in ["Enrol", "GetUnit"])
        units = {unit_key(plate): self.link(server) for plate in plates}
        for (key, link), code in zip(units.items(), codes, strict=True):
            self.assertEqual(link.ask(enrol.path, enrol.encode(code=code, unit_key=key)), "OK")
        for key, link in units.items():
            self.assertEqual(link.ask(get_unit.path, get_unit.encode(unit_key=key)), "OK")

    def test_health_fails_while_there_are_no_descriptors(self):
        signer = self.pairgated(**UNHURRIED)
        for name, server in ("toll", self.toll(signer, **UNHURRIED)), ("pairgated", signer):
            with self.subTest(name), Client(server.address, server.admin, rpcs_of(server)) as admin:
                self.assertTrue(admin.is_healthy())
                self.starve_and_feed(server, admin)

    def starve_and_feed(self, server, admin):
        with server.probe() as probe:
            probe.connect()
            self.assertTrue(server.is_ready())  # so the earlier connection is accepted too
            resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (3, DESCRIPTORS))
            with dial(server):
                eventually(lambda: not admin.is_healthy(), "health fails")
                probe.request("GET", "/readyz")
                reply = probe.getresponse()
                self.assertEqual(reply.status, 503)
                self.assertIn("accept", reply.read().decode())
            resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (DESCRIPTORS,) * 2)
        eventually(lambda: admin.is_healthy() and server.is_ready(), "health is back")
        self.served(server)
