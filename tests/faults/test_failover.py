"""Three replicas with TLS on one PostgreSQL: by a list of addresses, and behind HAProxy."""

import contextlib
import itertools
import json
import re
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE

from cluster import (
    PATIENCE,
    PROGRAMS,
    Replica,
    command,
    new_wrapping_key,
    rows_of,
    wait_until,
)
from haproxy import start_haproxy
from postgres import Postgres
from proxy import HandshakeLink, Proxy, Trap

import pairgate

_names = (f"name{number}" for number in itertools.count())


class Site:
    def __init__(self, stack):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.postgres = stack.enter_context(contextlib.closing(Postgres()))
        url = self.postgres.new_database()
        words = ["pairgated", "--wrapping-key-file", new_wrapping_key(self.folder)]
        words += ["--trusted-proxy", "127.0.0.1"]
        self.replicas = []
        for number in 1, 2, 3:
            name = f"replica{number}"
            self.replicas.append(Replica(stack, self.folder, name, words, self.postgres, url))
            self.replicas[-1].wait_until_ready()
        self.profile = self.replicas[0].data / "admin.toml"
        pairgate.Client(profile=self.profile).create_key("notary", "sign")


def setUpModule():
    global site
    stack = contextlib.ExitStack()
    unittest.addModuleCleanup(stack.close)
    site = Site(stack)


def requests(replica, method, outcome="OK"):
    labels = f'method="{method}",outcome="{outcome}"'
    count = re.search(rf"pairgate_requests_total{{{labels}}} (\d+)", replica.get("/metrics"))
    return int(count[1]) if count else 0


class Failover:
    """What holds by either route, which is `address`."""

    def setUp(self):
        for replica in site.replicas:
            replica.wait_until_ready()
        self.flags = ["--profile", site.profile, "--server", self.address, "--json"]
        self.wait_until_served_by(site.replicas)

    def client(self, **options):
        return pairgate.Client(self.address, profile=site.profile, **options)

    def cli(self, *words):
        result = command("pairgate", *self.flags, *words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return rows_of(result)

    def servers_of(self, action, method="BatchSign"):
        before = [requests(replica, method) for replica in site.replicas]
        action()
        pairs = zip(site.replicas, before, strict=True)
        return [replica for replica, count in pairs if requests(replica, method) > count]

    def wait_until_served_by(self, replicas):
        def sign():
            with contextlib.suppress(pairgate.ServiceError):
                for client in [self.client() for _ in range(3)] * 3:
                    client.sign("notary", b"")

        wait_until(lambda: self.servers_of(sign) == replicas, "each replica has its share")

    def in_use(self):
        """A client, and a replica that it calls."""
        client = self.client()
        return client, self.servers_of(lambda: client.sign("notary", b""))[0]

    def assert_works(self, client):
        name, wallet = next(_names), pairgate.Wallet(site.folder / next(_names))
        client.create_key(name, "token")
        wallet.issue(client, name, 6)
        for token in wallet.take_many(name, 6):
            self.assertTrue(client.redeem(name, token.text, pairgate.new_context()))
            self.assertFalse(client.redeem(name, token.text, pairgate.new_context()))
        self.assertEqual([usage.issued for usage in client.token_usage(name)], [6])

    def test_verify_survives_the_loss_of_its_replica(self):
        (row,) = self.cli("sign", "notary", "--message", "00")
        lines = "".join(json.dumps(row | {"message": m}) + "\n" for m in ["00"] * 99 + ["01"])
        before = [requests(replica, "BatchVerify") for replica in site.replicas]
        argv = [PROGRAMS / "pairgate", *self.flags, "verify", "-"]
        with (
            tempfile.TemporaryFile() as output,
            subprocess.Popen(argv, stdin=PIPE, stdout=output, stderr=PIPE, text=True) as verify,
        ):
            hundreds = 0

            def feed():
                nonlocal hundreds
                hundreds += 1
                print(lines, end="", file=verify.stdin, flush=True)
                pairs = zip(site.replicas, before, strict=True)
                return [each for each, count in pairs if requests(each, "BatchVerify") > count]

            replica = wait_until(feed, "a replica has judged a batch")[0]
            replica.kill()
            self.addCleanup(replica.start)
            notes = verify.communicate(lines * 3, PATIENCE)[1]
            output.seek(0)
            verdicts = [json.loads(line)["valid"] for line in output]
        self.assertEqual(verdicts, ([True] * 99 + [False]) * (hundreds + 3), notes[-500:])

    def test_a_replica_that_loses_the_database_is_left(self):
        client, replica = self.in_use()
        way = replica.to_database
        self.addCleanup(setattr, way, "target", way.target)
        way.target = None
        way.cut()
        self.assert_works(client)
        self.wait_until_served_by([each for each in site.replicas if each is not replica])

    def test_old_and_new_clients_ride_out_a_restart_of_postgres(self):
        old = self.client(retry_timeout=PATIENCE)
        expected = old.sign("notary", b"")
        with ThreadPoolExecutor() as pool:
            site.postgres.stop("immediate")
            try:
                self.wait_until_none_is_ready()
                with self.assertRaises(pairgate.ServiceError) as refusal:
                    self.client(retry_timeout=0).sign("notary", b"")
                clients = old, self.client(retry_timeout=PATIENCE)
                calls = [pool.submit(client.sign, "notary", b"") for client in clients]
            finally:
                site.postgres.start()
        self.assertEqual(refusal.exception.reason, "STORAGE_FAILED")
        self.assertEqual([call.result() for call in calls], [expected] * 2)

    def wait_until_none_is_ready(self):
        wait_until(lambda: not any(each.is_ready() for each in site.replicas), "none is ready")


class ByList(Failover, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = ",".join(replica.address for replica in site.replicas)

    @contextlib.contextmanager
    def losing_a_commits_answer(self):
        trap = Trap("answer-lost")
        for replica in site.replicas:
            replica.to_database.trap = trap
        yield
        self.assertTrue(trap.sprung.is_set())

    def test_a_new_client_passes_over_a_frozen_replica(self):
        site.replicas[0].freeze()
        self.addCleanup(site.replicas[0].thaw)
        self.assert_works(self.client())

    def test_a_wallet_takes_an_unknown_commit_for_one_that_may_be_charged(self):
        name, wallet = next(_names), pairgate.Wallet(site.folder / next(_names))
        client = self.client()
        client.create_key(name, "token", terms=pairgate.TokenTerms(quota=5))
        with self.losing_a_commits_answer(), self.assertRaises(pairgate.ServiceError) as refusal:
            wallet.issue(self.client(retry_timeout=0), name, 5)
        self.assertEqual(refusal.exception.reason, "STORAGE_FAILED")
        self.assertEqual([usage.issued for usage in client.token_usage(name)], [5])
        wallet.issue(client, name, 5)
        self.assertEqual(len(wallet.take_many(name, 6)), 5)

    def test_changes_of_callers_are_made_once_after_an_unknown_commit(self):
        with self.losing_a_commits_answer():
            self.cli("caller", "create", "guest", "--grant", "sign:notary")
        for kind in [], ["--api-key"]:
            profile = site.folder / next(_names)
            with self.losing_a_commits_answer():
                self.cli("caller", "credential", "guest", "--out", profile, *kind)
            guest = pairgate.Client(profile=profile)
            guest.sign("notary", b"")
            (credential,) = self.cli("caller", "get", "guest")[0]["credentials"]
            with self.losing_a_commits_answer():
                self.cli("caller", "revoke", "guest", credential["id"])
            self.assertRaisesRegex(pairgate.ServiceError, "revoked", guest.sign, "notary", b"")
        with self.losing_a_commits_answer():
            self.cli("caller", "delete", "guest")
        self.assertEqual([caller["name"] for caller in self.cli("caller", "list")], ["admin"])


class CutWhileConnecting(unittest.TestCase):
    """As HAProxy does to a new client when a replica goes, or comes back."""

    def setUp(self):
        replica = site.replicas[0]
        replica.wait_until_ready()
        host, port = replica.address.rsplit(":", 1)
        self.proxy = Proxy(HandshakeLink, (host, int(port)))
        self.addCleanup(self.proxy.close)

    def sign(self):
        return pairgate.Client(self.proxy.address, profile=site.profile).sign("notary", b"")

    def test_a_new_client_connects_again(self):
        expected = self.sign()
        for flight in "hello", "finished":
            with self.subTest(flight):
                self.proxy.trap = Trap(flight)
                self.assertEqual(self.sign(), expected)
                self.assertTrue(self.proxy.trap.sprung.is_set())

    def test_a_server_that_always_closes_is_given_up(self):
        self.proxy.target = None
        self.assertRaisesRegex(pairgate.ServiceError, "closed the connection", self.sign)


class BehindHaproxy(Failover, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.log = site.folder / "haproxy.log"
        replicas = [(each.address, each.metrics_port) for each in site.replicas]
        cls.address = start_haproxy(stack, replicas, cls.log)

    def wait_until_none_is_ready(self):
        def last_words():
            return re.findall(r"(\d) active and", self.log.read_text())[-1:]

        super().wait_until_none_is_ready()
        wait_until(lambda: last_words() == ["0"], "HAProxy has noticed")

    def test_a_call_to_a_frozen_replica_is_cut_off_and_sent_again(self):
        client, replica = self.in_use()
        replica.freeze()
        self.addCleanup(replica.thaw)
        self.assert_works(client)
