"""Calls that a server gives up, as it stops or needs room."""

import json
import signal
import subprocess
import threading

from harness import PATIENCE, Case, Server, command
from proxy import LossyProxy


class GivenUp(Case):
    def row(self, server):
        name = server.client.create_key(self._testMethodName, "sign").name
        return self.cli("--json", "sign", name, "--message", "00", via=server.flags).stdout

    def test_a_reset_call_is_sent_again(self):
        rows = self.file(self.row(self.server))
        codes = {"no error": 0, "internal": 2, "refused": 7, "cancel": 8, "enhance your calm": 11}
        for name, code in codes.items():
            with self.subTest(name), LossyProxy(self.server, "Verify", reset=code) as proxy:
                self.cli("verify", rows, via=proxy.flags)
                self.assertTrue(proxy.caught.is_set())

    def test_verify_carries_on_through_restarts(self):
        server = Server(self.folder / "data")
        self.addCleanup(lambda: server.stop())
        rows, count, is_over = self.row(server) * 1000, 0, threading.Event()
        argv = command(*server.flags, "--json", "verify", "-")
        verify = self.start(argv, stdin=subprocess.PIPE)

        def feed():
            nonlocal count
            with verify.stdin:
                while not is_over.is_set():
                    verify.stdin.write(rows)
                    count += 1000

        verdicts, more = [], threading.Semaphore(0)

        def collect():
            for line in verify.stdout:
                verdicts.append(json.loads(line))
                if len(verdicts) % 10_000 == 1:
                    more.release()
            more.release(10)

        threads = [threading.Thread(target=each, daemon=True) for each in (feed, collect)]
        for thread in threads:
            thread.start()
        for how in signal.SIGTERM, signal.SIGKILL, signal.SIGTERM, signal.SIGTERM:
            self.assertTrue(more.acquire(timeout=PATIENCE))
            server.stop(how)
            server = Server(server.data, listen=server.address)
        is_over.set()
        for thread in threads:
            thread.join(PATIENCE)
        self.assertEqual(verify.wait(PATIENCE), 0)
        self.assertEqual(sum(each.get("valid") is True for each in verdicts), count)
