"""Cases and lost units, with a real reader and real vehicles."""

import shlex

from operator_site import csv_rows
from reader.roadside import END, ReaderCase, utc
from toll_site import DAWN, DAY


class CasesTest(ReaderCase):
    def setUp(self):
        super().setUp()
        self.announce()
        sheet = b"plate,account,class,credit_limit\nA 1,fleet-1,car,100\nB 2,fleet's,car,100\n"
        self.codes = [row["code"] for row in self.rows("vehicles", "import", "-", stdin=sheet)]

    def unit(self, code, count):
        unit = ["--unit", self.folder / "unit", "--clock-file", self.clock]
        self.cli("vehicle", "enrol", *unit, "--code-file", "-", stdin=code.encode())
        self.cli("vehicle", "register", *unit, "--count", count)
        return unit

    def balance(self, account):
        return self.rows("account", "statement", account)[0]["balance"]

    def ids(self, *filters):
        return [case["id"] for case in self.rows("case", "list", *filters)]

    def test_cases_are_decided_exported_and_voided(self):
        unit = self.unit(self.codes[0], 1)
        for _ in range(3):
            # A reader that was calling as the clock jumped would be quarantined.
            self.advance(60)
            self.start()
            for plate in ["a-1", "Z 9"]:
                self.see(plate, sources="none")
            self.finish(suspicions=2)
        [enrolled], [stranger] = self.ids("--plate", "a 1"), self.ids("--unenrolled")
        self.assertEqual(self.ids("--account", "fleet-1", "--period", "may"), [enrolled])
        shown = self.cli("case", "show", f"#{enrolled}").stdout.decode()
        self.assertRegex(shown, r"fine: +60\.00\n")
        self.assertEqual(shown.count("gate-1  no_token  52.5200000  13.4000000"), 3)
        self.cli("case", "show", "A1", status=2)
        self.cli("case", "list", "--state", "late", status=2)

        for case in [enrolled, stranger, enrolled]:
            self.cli("case", "uphold", case)
        self.assertEqual((self.balance("fleet-1"), self.ids("--state", "undecided")), (6000, []))
        self.cli("vehicle", "contest", enrolled, *unit, "--objection", "=1+1\nnot me")
        self.assertEqual(self.ids("--state", "undecided"), [enrolled])
        [row] = csv_rows(self.cli("case", "export", "--state", "contested").stdout)
        self.assertEqual(row["objection"], "'=1+1\\u000anot me")
        self.cli("case", "dismiss", enrolled, "--reason", "misread")
        self.assertEqual(self.balance("fleet-1"), 0)

        [row] = csv_rows(self.cli("case", "export", "--unenrolled", "--state", "upheld").stdout)
        self.assertEqual((row["plate"], row["fine"], row["currency"]), ("Z9", "60.00", "EUR"))
        self.cli("payment", "z-9", "20", "--unenrolled", "--reference", "agency-1")
        postings = self.rows("ledger", "export")
        owed = [each["amount"] for each in postings if each["book"] == "unenrolled"]
        self.assertEqual(owed, [6000, -2000])

        self.cli("readers", "void", "gate-1", "--start", utc(DAWN), "--end", utc(self.now))
        self.assertIn(stranger, self.ids("--state", "voided"))

    def test_status_shows_a_quarantine_until_the_release(self):
        ahead = self.folder / "ahead"
        ahead.write_text(str(self.now + DAY))
        clock, self.clock = self.clock, ahead
        self.launch().wait_for_note("quarantined")
        self.reader.stop()
        self.clock = clock
        self.assertRegex(self.cli("status").stdout.decode(), "warning: .*gate-1.*quarantined")
        self.assertEqual(self.health()["clock_offset"], DAY)
        self.cli("readers", "release", "gate-1")
        self.assertNotIn(b"quarantined", self.cli("status").stdout)

    def test_a_lost_unit_is_settled_by_the_suggested_correction(self):
        unit = self.unit(self.codes[1], 50)
        self.start()
        self.drive_past("B 2", self.broadcasts(unit[1]))
        self.finish(suspicions=0)
        self.cli("vehicles", "loss", "B 2", status=2)
        lost = self.rows("vehicles", "lost", "b-2", "--replace")
        self.assertEqual(self.rows("vehicles", "lost", "B2", "--replace"), lost)
        self.assertNotIn(lost[0]["code"], [None, self.codes[1]])
        states = [row["state"] for row in self.rows("vehicles", "list", "--plate", "B2")]
        self.assertEqual(states, ["lost", "waiting"])
        self.assertIn(b"nothing is surrendered", self.cli("vehicles", "loss", "B2").stdout)
        seed = self.cli("vehicle", "seed", *unit).stdout
        unit[1] = self.folder / "restored"
        self.cli("vehicle", "restore", *unit, "--seed-file", "-", stdin=seed)
        self.cli("vehicle", "surrender", *unit, "--yes")
        self.assertIsNone(self.rows("vehicles", "loss", "B2")[0]["correction"])

        # The two tokens that were heard stand for twenty.
        self.set_time(END + 11 * DAY)
        [loss] = self.rows("vehicles", "loss", "B2")
        self.assertEqual((loss["amount"], loss["unseen"], loss["correction"]), (200, 48, -120))
        advice = self.cli("vehicles", "loss", "B2").stdout.decode().split("pairgate-toll")[1]
        for _ in range(2):
            self.cli(*shlex.split(advice))
        self.assertEqual(self.balance("fleet's"), 80)
        self.assertIn(b"never settle: 1 of 1", self.cli("period", "close", "may", status=2).stderr)
