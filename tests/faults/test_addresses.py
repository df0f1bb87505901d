"""Behind HAProxy, a server goes by each client's own address, if it trusts the proxy."""

import contextlib
import json
import socket
import ssl
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from cluster import PATIENCE, PROGRAMS, TETHER, command, free_ports, own_host, wait_until
from haproxy import start_haproxy
from proxy import HandshakeLink, Proxy

PER_ADDRESS = 4
PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])
PING = bytes([0, 0, 8, 6, 0, 0, 0, 0, 0])


def is_served(connection):
    """Whether the server still answers a ping on it."""
    heard = b""
    with contextlib.suppress(ConnectionError, ssl.SSLError):
        connection.sendall(PING + b"are you?")
        while b"are you?" not in heard and (piece := connection.recv(4096)):
            heard += piece
    return b"are you?" in heard


class Addresses(unittest.TestCase):
    def start(self, *flags):
        """One server stands for all three replicas."""
        self.stack = contextlib.ExitStack()
        self.addCleanup(self.stack.close)
        folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.data, self.log = folder / "data", folder / "log"
        settings = folder / "settings.toml"
        settings.write_text(
            f"version = 1\n[limits]\nconnections_per_address = {PER_ADDRESS}\nidle_seconds = 600\n"
        )
        host = own_host()
        port, metrics_port = free_ports(host, 2)
        argv = [*TETHER, PROGRAMS / "pairgated", "--config", settings, "--data", self.data, *flags]
        argv += ["--listen", f"{host}:{port}", "--metrics-listen", f"{host}:{metrics_port}"]
        with self.log.open("w") as log:
            server = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=log)
        self.stack.enter_context(server)
        self.stack.callback(server.kill)
        self.assertIn(b"listening on", server.stdout.readline(), self.log.read_text())
        address = start_haproxy(self.stack, [(f"{host}:{port}", metrics_port)] * 3, folder / "lb")
        self.direct = (host, port)
        self.front = ("127.0.0.1", int(address.split(":")[1]))

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(self.front) == 0

        wait_until(listens, "HAProxy listens")

    def audited_peer(self, source):
        relay = Proxy(HandshakeLink, self.front, source)
        self.stack.callback(relay.close)
        flags = ["--profile", self.data / "admin.toml", "--server", relay.address]
        result = command("pairgate", *flags, "key", "create", f"k{source}", "--purpose", "sign")
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads((self.data / "audit.jsonl").read_text().splitlines()[-1])["peer"]

    def connect(self, source):
        tls = ssl.create_default_context()
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        tls.set_alpn_protocols(["h2"])
        plain = socket.create_connection(self.front, PATIENCE, (source, 0))
        connection = self.stack.enter_context(tls.wrap_socket(plain))
        connection.sendall(PREFACE)
        self.assertTrue(is_served(connection))
        return connection

    def test_the_audit_log_names_the_client(self):
        self.start("--trusted-proxy", "127.0.0.1")
        for source in "127.0.0.7", "127.0.0.8":
            self.assertIn(f"{source}:", self.audited_peer(source))
        self.assertNotIn("--trusted-proxy", self.log.read_text())

    def test_one_client_at_its_limit_costs_others_nothing(self):
        self.start("--trusted-proxy", "127.0.0.1")
        others = [self.connect(f"127.0.0.{10 + n}") for n in range(2 * PER_ADDRESS)]
        greedy = [self.connect("127.0.0.7") for _ in range(3 * PER_ADDRESS)]
        self.assertEqual(sum(map(is_served, greedy)), PER_ADDRESS)
        self.assertTrue(all(map(is_served, others)))

    def test_a_proxy_that_is_not_trusted_is_served_as_itself_and_the_log_says_so_once(self):
        self.start()
        for source in "127.0.0.7", "127.0.0.8":
            self.assertIn("127.0.0.1:", self.audited_peer(source))
        wait_until(lambda: "--trusted-proxy" in self.log.read_text(), "the log names the flag")
        self.assertEqual(self.log.read_text().count("--trusted-proxy"), 1)

    def test_a_preface_in_pieces_is_not_taken_for_a_header(self):
        self.start("--insecure")
        for header in b"", b"PROXY UNKNOWN\r\n":
            with socket.create_connection(self.direct, PATIENCE) as connection:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for byte in header + PREFACE[:3]:
                    connection.sendall(bytes([byte]))
                    time.sleep(0.03)
                connection.sendall(PREFACE[3:])
                self.assertTrue(is_served(connection))
