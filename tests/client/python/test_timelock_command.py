import hashlib
import json
import os
import time
from datetime import datetime

from harness import Case

GENESIS = 1_893_456_000  # 2030-01-01T00:00:00Z


class TimelockCommand(Case):
    """The network is the test's own: a signing key, with a round each second."""

    def setUp(self):
        self.name = self.new_key("sign")
        self.info = {
            "scheme": "bls-unchained-g1-rfc9380",
            "public_key": self.client.get_key(self.name).public_key.hex(),
            "period": 1,
            "genesis_time": GENESIS,
            "genesis_seed": "00" * 32,
        }
        self.chain = self.file(json.dumps(self.info))
        self.encrypt = "timelock", "encrypt", "-", "--yes", "--chain", self.chain

    def beacon(self, number):
        message = hashlib.sha256(number.to_bytes(8, "big")).digest()
        return "--signature", self.client.sign(self.name, message).signature.hex()

    def lock(self, *words):
        return self.rows(*words, "-o", self.folder / "locked", "--force")[0]

    def test_only_the_rounds_beacon_opens_a_whole_file(self):
        plaintext, out = os.urandom(100_000), self.folder / "out"
        decrypt = "timelock", "decrypt", "-"
        for form, start in ([], b"age-encryption.org/v1\n"), (["--armor"], b"-----BEGIN AGE"):
            locked = self.cli(*self.encrypt, "--round", 7, *form, stdin=plaintext).stdout
            self.assertTrue(locked.startswith(start))
            self.assertEqual(self.cli(*decrypt, *self.beacon(7), stdin=locked).stdout, plaintext)
            for number, content in (8, locked), (7, locked[:-100]):
                for output in [], ["-o", out]:
                    self.refused(
                        *decrypt,
                        *self.beacon(number),
                        *output,
                        stdin=content,
                        status=1,
                        saying="^pairgate: ",
                    )
            self.assertFalse(out.exists())
        mailed = b"\r\n" + locked.replace(b"\n", b"\r\n")
        self.assertEqual(self.cli(*decrypt, *self.beacon(7), stdin=mailed).stdout, plaintext)

    def test_each_spelling_of_a_time_picks_its_round(self):
        for text, seconds in {
            "2030-01-02": 86_400,
            "2032-02-29": 789 * 86_400,
            "2030-01-01T00:01Z": 60,
            " 2030-01-01t00:00:09z ": 9,
            "2030-01-01T00:00:09.000Z": 9,
            "2030-01-01T00:00:09.001Z": 10,
            "2030-01-01 05:30:09+05:30": 9,
            "2030-01-01 05:30:09 +0530": 9,
            "2029-12-31 23:30:00-01": 1800,
            "2030-01-01 00:00:09 UTC": 9,
        }.items():
            with self.subTest(text):
                self.assertEqual(self.lock(*self.encrypt, "--at", text)["round"], seconds + 1)

    def test_an_ambiguous_or_impossible_time_is_refused(self):
        for text in (
            "2030-01-01T12:00",
            "01/02/2030",
            "2030-02-29",
            "2030-13-01",
            "2030-1-1",
            "2030-01-01T24:00Z",
            "2030-01-01T12:00:00.Z",
            "2030-01-01T12:00+01:",
            "2030-01-01T12:00 CET",
            "2030-01-01T12:00Z+01",
            "",
        ):
            with self.subTest(text):
                self.refused(*self.encrypt, "--at", text, saying="--at")
        for text in "12", "h", "-1h", "1.5h", "1M", "9999999999d":
            with self.subTest(text):
                self.refused(*self.encrypt, f"--in={text}", saying="--in")

    def test_a_delay_counts_from_now_on_quicknet(self):
        for text, seconds in {"45s": 45, "90m": 5400, "12h": 43_200, "30d": 2_592_000}.items():
            before = time.time()
            row = self.lock("timelock", "encrypt", "-", "--in", text)
            due = datetime.strptime(row["due_time"], "%Y-%m-%dT%H:%M:%S%z").timestamp()
            # Up to a second of rounding, and then the next of the rounds, which are three apart.
            self.assertTrue(before <= due - seconds <= time.time() + 3, row)
            self.assertEqual(row["chain_hash"][:16], "52db9ba70e0cc0f6")

    def test_a_time_that_is_past_is_refused_unless_confirmed(self):
        encrypt, out, kept = ("timelock", "encrypt", "-"), self.folder / "out", self.file("kept")
        running = self.info | {"genesis_time": int(time.time()) - 5000, "period": 3600}
        hourly = "--chain", self.file(json.dumps(running))
        for past in (
            ["--round", 1],
            ["--at", "2024-01-01"],
            ["--at", "1999-01-01"],
            ["--in", "0s"],
            ["--round", 2, *hourly],
        ):
            with self.subTest(past):
                for output in [], ["-o", out], ["-o", kept, "--force"]:
                    self.refused(*encrypt, *past, *output, saying="not in the future.*--yes")
                self.assertFalse(out.exists())
                self.assertEqual(kept.read_text(), "kept")
                self.assertTrue(self.cli(*encrypt, *past, "--yes").stdout.startswith(b"age-"))
        self.assertIn(b"Locked until", self.cli(*encrypt, "--round", 3, *hourly).stderr)
        self.assertIn(b"anyone can open this now", self.cli(*encrypt, "--round", 1, "--yes").stderr)
        self.refused(*encrypt, "--round", 1, "--yes", "-o", kept, saying="--force")

    def test_it_says_whether_the_beacon_was_checked(self):
        locked = self.file(self.cli(*self.encrypt, "--round", 7, stdin=b"hello").stdout)
        decrypt = "timelock", "decrypt", locked, *self.beacon(7)
        for chain, is_checked in ([], False), (["--chain", self.chain], True):
            result = self.cli(*decrypt, *chain)
            self.assertEqual(result.stdout, b"hello")
            self.assertEqual(b"the beacon was not checked" in result.stderr, not is_checked)
            row = self.lock(*decrypt, *chain)
            self.assertEqual((row["round"], row["beacon_checked"]), (7, is_checked))
        other = self.file(json.dumps(self.info | {"period": 2}))
        self.refused(*decrypt, "--chain", other, status=1, saying="not to the chain that was given")

    def test_bad_usage_is_named(self):
        self.refused(*self.encrypt, saying="give --round, --at or --in")
        self.refused(*self.encrypt, "--round", 0, saying="--round")
        self.refused(*self.encrypt, "--round", 2**64 - 1, saying="9999")
        self.refused(*self.encrypt, "--round", 1, "--in", "1h", saying="excludes")
        self.refused(*self.encrypt, "--at", "2031-01-01", "--in", "1h", saying="excludes")
        self.refused("timelock", "decrypt", "-", "--signature", "xy", saying="not hex")
        for change, cause in (
            ({"hash": "00" * 32}, "hash"),
            ({"scheme": "pedersen-bls-chained"}, "chained"),
        ):
            chain = self.file(json.dumps(self.info | change))
            self.refused(*self.encrypt[:-1], chain, "--round", 1, saying=cause)
