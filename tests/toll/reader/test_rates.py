"""Real units and readers wait as long as the toll's rate limits ask, and lose nothing."""

import re
import time
import urllib.request

from roadside import ReaderCase, eventually


class RatesTest(ReaderCase):
    def serve(self, *words):
        settings = self.folder / "toll.toml"
        settings.write_text("log.level = 'debug'\nlimits.unit_rate = 0\nlimits.address_rate = 0\n")
        more = ["--config", settings, "--metrics-listen", "127.0.0.1:0"]
        return super().serve(*more, *words)

    def restart(self, *words):
        self.server.kill()
        self.server.argv += words
        self.server.start()

    def metrics(self):
        log = self.server.log.read_text
        address = eventually(lambda: re.findall(r'"metrics".*"address":"(.*?)"', log()), log)[-1]
        with urllib.request.urlopen(f"http://{address}/metrics") as reply:
            return reply.read().decode()

    def refusals(self, method):
        lines = [each for each in self.metrics().splitlines() if "RATE_LIMITED" in each]
        return sum(int(each.split()[-1]) for each in lines if f'"{method}"' in each)

    def test_a_unit_past_its_rate_waits_and_gets_its_tokens(self):
        self.announce()
        unit = self.vehicle("HONEST1")
        # These are more than its burst, so they wait until its earlier calls are paid off.
        self.restart("--unit-rate", "5")
        self.cli("vehicle", "register", "--unit", unit, "--count", 212)
        self.assertIn(self.refusals("IssueTokens"), range(1, 4))
        self.assertIn("pairgate_toll_tokens_issued_total 200\n", self.metrics())
        self.assertNotRegex(self.metrics() + self.server.log.read_text(), r"unit [0-9a-f]{8}")
        self.assertNotIn("127.0.0.1", self.metrics())

    def test_wrong_codes_are_slowed_and_a_right_one_from_their_address_is_not(self):
        self.announce()
        words = ["vehicle", "enrol", "--unit", self.folder / "guess", "--code-file", "-"]
        self.restart("--address-rate", "2")
        start = time.monotonic()
        for _ in range(3):
            self.assertIn(b"refused the code", self.cli(*words, stdin=b"WRONG", status=3).stderr)
        self.assertGreater(time.monotonic() - start, 4)
        refused = self.refusals("Enrol")
        self.vehicle("HONEST1")
        self.assertEqual(self.refusals("Enrol"), refused)

    def test_a_reader_past_its_rate_comes_back_when_it_is_told_to(self):
        self.announce()
        (self.folder / "toll.toml").write_text("limits.caller_rate = 1\n")
        self.restart()
        self.start()
        # Their upload leaves a debt of six seconds.
        for number in range(6):
            self.see(f"SILENT{number}", sources=[])
        self.advance()
        self.reader.wait_for(suspicions=6, backlog=0)
        before = self.refusals("Upload")
        self.see("SILENT6", sources=[])
        self.advance()
        self.reader.wait_for(suspicions=7, backlog=0)
        self.assertLessEqual(self.refusals("Upload") - before, 2)
