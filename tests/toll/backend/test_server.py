"""Running pairgate-toll serve: its folder, its roles, its callers and its storage."""

import json
import re
import ssl
import stat
import subprocess
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from databases import editing
from toll_site import PATIENCE, SAMPLE_TARIFF, SiteCase, self_contained


class ServerCase(SiteCase):
    def announce(self, end="2033-06-01"):
        self.cli("period", "announce", "first", "--tariff", SAMPLE_TARIFF, "--end", end)

    def import_car(self):
        fleet = b"plate,account,class,credit_limit\nB 1,fleet-1,car,500\n"
        return self.rows("vehicles", "import", "-", stdin=fleet)[0]["code"].encode()

    def refusal(self, *words):
        return self.cli(*words, status=2, via=[]).stderr.decode()

    def metrics_page(self, path):
        log = self.folder / "pairgate-toll.log"
        self.until(lambda: '"metrics"' in log.read_text())
        line = next(line for line in log.read_text().splitlines() if '"metrics"' in line)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{json.loads(line)['address']}{path}", timeout=PATIENCE) as page:
            return page.read().decode()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)


class FolderTest(ServerCase):
    def serve_refusal(self):
        words = ["--listen", "127.0.0.1:0", "--insecure", "--pairgated", self.signer.address]
        return self.refusal("serve", "--data", self.data, *words)

    def test_32_writers_lose_nothing_during_a_report_and_a_backup(self):
        self.announce()
        self.import_car()
        other = ["--server", self.serve("--roles", "payment").address, "--insecure"]

        def pay(writer):
            for turn in range(3):
                words = ["payment", "fleet-1", "1", "--reference", f"{writer}-{turn}"]
                self.cli(*words, via=other if writer % 2 else None)

        with ThreadPoolExecutor(32) as pool:
            paying = [pool.submit(pay, writer) for writer in range(32)]
            paying[0].result()
            self.assertEqual(sum(row["amount"] for row in self.rows("ledger", "export")), 0)
            self.cli("backup", self.folder / "copy", "--data", self.data, via=[])
            for each in paying:
                each.result()
        self.server.kill()
        self.server.start()
        self.assertEqual(self.rows("account", "list")[0]["balance"], -9600)

        self.data = self.folder / "copy"
        self.assertEqual(stat.S_IMODE(self.data.stat().st_mode), 0o700)
        restored = ["--server", self.serve().address, "--insecure"]
        self.assertLessEqual(self.rows("account", "list", via=restored)[0]["balance"], -300)
        (problem,) = self.rows("status", via=restored, status=1)[0]["problems"]
        self.assertIn("recovering, since the database is a backup", problem)
        self.assertIn("exists already", self.refusal("backup", self.data, "--data", self.data))

    def test_books_that_are_missing_or_newer_stop_the_start(self):
        self.server.kill()
        with editing(self.data / "books.db") as books:
            books.execute("PRAGMA user_version = 99")
        self.assertIn("newer release", self.serve_refusal())
        for file in self.data.glob("books.db*"):
            file.unlink()
        self.assertIn("put it back", self.serve_refusal())

    def test_missing_sightings_are_never_taken_for_none(self):
        self.announce()
        self.server.kill()
        for file in (self.data / "road").iterdir():
            file.unlink()
        self.serve("--metrics-listen", "127.0.0.1:0")
        self.assertIn("recovering, since the sightings of period 1 are missing", self.readiness())

    def test_readiness_follows_pairgated(self):
        self.serve("--metrics-listen", "127.0.0.1:0")
        self.assertEqual(self.readiness(), "")
        self.signer.kill()
        self.until(lambda: "pairgated cannot be reached" in self.readiness())
        self.signer.start()
        self.until(lambda: self.readiness() == "")

    def test_what_is_only_for_trials_is_refused_elsewhere(self):
        serve = ["serve", "--data", self.folder / "new", "--pairgated", self.signer.address]
        self.assertIn("--pairgated-profile", self.refusal(*serve))
        self.assertIn("--insecure", self.refusal(*serve, "--clock-file", self.clock))
        self.assertIn("loopback", self.refusal(*serve, "--insecure", "--listen", "0.0.0.0:0"))
        self.assertIn("is not registration", self.refusal(*serve, "--roles", "verify,"))
        self.assertFalse((self.folder / "new").exists())

    def readiness(self):
        try:
            self.metrics_page("/readyz")
        except urllib.error.HTTPError as error:
            with error:
                return error.read().decode().strip()
        return ""


class SecureTest(ServerCase):
    tls = True

    def setUp(self):
        super().setUp()
        self.announce(time.strftime("%Y-%m-%d", time.gmtime(time.time() + 3 * 86_400)))

    def test_a_process_offers_only_its_roles_and_leaves_the_profiles_alone(self):
        code = self.import_car()
        verify = self.serve("--roles", "verify")
        route = ["--profile", self.data / "tls/route.toml"]
        enrol = ["vehicle", "enrol", "--code-file", "-", "--unit", self.folder / "unit"]
        refused = self.cli(*enrol, stdin=code, via=[*route, "--server", verify.address], status=3)
        self.assertIn(b"does not offer RegistrationService", refused.stderr)
        self.cli(*enrol, stdin=code, via=route)
        self.cli("period", "list", via=[*self.flags, "--server", verify.address])

    def test_the_alert_on_certificates_has_its_gauge(self):
        alerts = (Path(__file__).parents[3] / "deploy/prometheus/alerts.yaml").read_text()
        (name,) = re.findall(r"expr: (pairgate_certificate\w+)", alerts)
        host, port = self.serve("--metrics-listen", "127.0.0.1:0").address.split(":")
        (value,) = re.findall(rf"(?m)^{name} (.*)", self.metrics_page("/metrics"))
        shown = ssl.get_server_certificate((host, int(port)))
        argv = ["openssl", "x509", "-noout", "-enddate"]
        end = subprocess.check_output(argv, input=shown, text=True).strip().split("=")[1]
        self.assertEqual(float(value), ssl.cert_time_to_seconds(end))

    def test_changes_are_audited_and_codes_are_not(self):
        code = self.import_car()
        self.cli("payment", "fleet-1", "5", "--reference", "bank-1")
        text = (self.data / "audit.jsonl").read_text()
        events = [json.loads(line) for line in text.splitlines()]
        self.assertEqual(
            [(event["caller"], event["outcome"]) for event in events[-2:]],
            [("admin", "started"), ("admin", "ok")],
        )
        self.assertIn("bank-1", events[-2]["detail"])
        self.assertNotIn(code.decode(), text + (self.folder / "pairgate-toll.log").read_text())

    def test_a_new_administrator_replaces_the_old(self):
        old = self.folder / "old.toml"
        old.write_text(self_contained(self.data / "admin.toml"))
        (self.data / "admin.toml").unlink()
        self.server.kill()
        self.cli("reset-admin", "--data", self.data, via=[])
        self.server.start()
        self.cli("period", "list")
        self.cli("period", "list", via=["--profile", old], status=3)
