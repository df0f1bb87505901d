"""No damage lets a spent token be accepted again, unless the operator accepts that."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
import time
from pathlib import Path
from subprocess import DEVNULL

from databases import editing
from harness import PATIENCE, RESUME, Case, flip
from postgres import Postgres

DAMAGED = "the database is damaged", "pairgated restore", RESUME
PAGE = 4096
SAMPLE = Path(__file__).parents[2] / "compat/samples/tokens/1"


class Ledger:
    """What the ledger's own redundancy shows, in either database."""

    def assert_found_and_mended(self, tokens, cause):
        self.await_problem(cause, *DAMAGED)
        self.assertNotIn("accepted", self.redeem(tokens))
        self.assertEqual(self.gauge("database_damaged"), 1)
        self.assertIn(cause, self.audited("Damage")[-1])
        self.assertEqual(self.resume(), 1)
        self.assert_sound()

    def test_a_spend_that_is_lost_or_changed_is_found_before_the_first_spend(self):
        first = "token = (SELECT token FROM spent ORDER BY token LIMIT 1)"
        for edit in "DELETE FROM spent", "UPDATE spent SET token = spender":
            tokens = self.spent_tokens(10)
            self.stop()
            self.edit(f"{edit} WHERE {first}")
            self.start()
            self.assertNotIn("accepted", self.redeem(tokens))
            self.assert_found_and_mended(tokens, "do not match their sums")

    def test_the_scrub_finds_it_while_the_server_runs(self):
        tokens = self.spent_tokens(10) + self.tokens(1)
        self.edit_running("DELETE FROM spent")
        self.assert_found_and_mended(tokens, "do not match their sums")

    def test_a_meter_that_disagrees_is_set_right(self):
        tokens = self.spent_tokens(10)
        self.stop()
        self.edit("UPDATE meters SET issued = 2")
        self.start()
        self.assert_found_and_mended(tokens, "the meters do not match")
        self.assertEqual([row["issued"] for row in self.cli("token", "usage", "t")], [11])

    def test_a_standing_that_was_changed(self):
        tokens = self.spent_tokens(1)
        self.stop()
        self.edit("UPDATE token_keys SET standing = 2")
        self.start()
        self.assert_found_and_mended(tokens, "missing or closed")
        self.assertEqual(self.redeem(tokens), {"already_spent": 1})


class OnSqlite(Ledger, Case):
    def edit(self, statement):
        with editing(self.file) as database:
            database.execute(statement)

    def edit_running(self, statement):
        with contextlib.closing(sqlite3.connect(self.file, PATIENCE)) as database, database:
            database.execute(statement)

    def flip_a_token(self, byte, bit):
        ((token,),) = self.rows("SELECT token FROM spent ORDER BY token LIMIT 1")
        flip(self.file, self.file.read_bytes().index(token) + byte, bit)

    def test_a_cut_or_a_flipped_bit_anywhere_revives_no_token(self):
        tokens = self.spent_tokens(200)
        self.stop()
        whole, size = self.snapshot(), self.file.stat().st_size
        marks = shutil.copytree(self.state, self.folder / "marks")
        # A page is filled from its end, so these are in the rows that decide on a spend.
        names = "'token_keys', 'progress', 'spent_sums', 'spent', 'meters', 'anchors'"
        roots = self.rows(f"SELECT rootpage FROM sqlite_schema WHERE name IN ({names})")
        offsets = [root * PAGE - self.random.randrange(9, 20) for (root,) in roots]
        offsets += [20, *self.random.sample(range(size), 6)]
        for cut, offset in [(100, None), (PAGE, None), *((0, each) for each in offsets)]:
            with self.subTest(cut=cut, offset=offset):
                self.put_back(whole)
                shutil.copytree(marks, self.state, dirs_exist_ok=True)
                if cut:
                    os.truncate(self.file, size - cut)
                else:
                    flip(self.file, offset, self.random.randrange(8))
                if not self.try_start():
                    self.assertIn("pairgate.db", self.log.read_text())
                    continue
                self.assertNotIn("accepted", self.redeem(tokens))
                self.await_problem(*DAMAGED)
                self.stop(signal.SIGKILL)

    def test_resume_puts_tokens_back_in_order_and_loses_only_the_damaged_one(self):
        tokens = self.spent_tokens(200)
        self.stop()
        self.flip_a_token(0, 7)
        self.start()
        self.assert_found_and_mended(tokens, "fails its checksum")
        self.stop(signal.SIGKILL)
        self.start()
        self.assert_sound()
        self.assertEqual(self.redeem(tokens), {"already_spent": 199, "accepted": 1})

    def test_damage_is_remembered_though_it_could_not_be_recorded_and_no_longer_shows(self):
        tokens = self.spent_tokens(5)
        self.stop()
        whole = self.file.read_bytes()
        self.flip_a_token(15, 0)
        self.start()
        self.await_problem(*DAMAGED)
        self.stop()
        self.file.write_bytes(whole)
        shutil.rmtree(self.state / "marks")
        self.start()
        self.assertEqual(self.redeem(self.tokens(1)), {"suspended": 1})
        self.assert_found_and_mended(tokens, "fails its checksum")

    def test_a_file_past_mending_needs_a_restore_which_ends_the_state(self):
        tokens = self.spent_tokens(200)
        self.maintain("backup", self.folder / "backup")
        self.stop()
        ((root,),) = self.rows("SELECT rootpage FROM sqlite_schema WHERE name = 'spent'")
        flip(self.file, (root - 1) * PAGE, 7)
        self.start()
        self.await_problem(*DAMAGED)
        self.assertIn("too damaged", self.attempt(*RESUME.split()[1:]).stderr)
        self.stop()
        self.maintain("restore", self.folder / "backup")
        self.start()
        self.assertNotIn("is damaged", self.problems())
        self.resume()
        self.assert_sound()
        self.assertEqual(self.redeem(tokens), {"already_spent": 200})

    def test_a_restore_ends_the_state_of_a_server_that_keeps_running(self):
        tokens = self.spent_tokens(10)
        self.maintain("backup", self.folder / "backup")
        self.stop()
        self.flip_a_token(15, 0)
        self.start()
        self.await_problem(*DAMAGED)
        self.maintain("restore", self.folder / "backup")
        self.until(lambda: self.gauge("database_damaged") == 0)
        self.resume()
        self.assert_sound()
        self.assertEqual(self.redeem(tokens), {"already_spent": 10})

    def test_a_damaged_key_leaves_the_others_working(self):
        for name in "spoiled", "sound":
            self.cli("key", "create", name, "--purpose", "sign")
        self.stop()
        ((sealed,),) = self.rows("SELECT sealed FROM secrets WHERE name = 'spoiled'")
        flip(self.file, self.file.read_bytes().index(sealed) + 20)
        self.start()
        self.await_problem("corrupt key versions: 1", *DAMAGED)
        self.cli("sign", "sound", "--message", "00")
        self.cli("key", "destroy", "spoiled", "--all", "--yes")
        self.resume()
        self.assert_sound()

    def test_a_spend_waits_for_the_check_and_nothing_else_does(self):
        self.cli("key", "create", "k", "--purpose", "sign")
        (token,) = self.tokens(1)
        self.stop()
        self.edit("INSERT INTO unsummed VALUES (0, 0)")
        # The check must write, and cannot while this holds the lock.
        with contextlib.closing(sqlite3.connect(self.file, PATIENCE)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            self.start()
            argv = self.command("token", "redeem", "t", "--token", token)
            with subprocess.Popen(argv, stdout=DEVNULL, stderr=DEVNULL) as spend:
                self.cli("sign", "k", "--message", "00")
                with self.assertRaises(subprocess.TimeoutExpired):
                    spend.wait(0.5)
                blocker.rollback()
                self.assertEqual(spend.wait(PATIENCE), 0)


class OnPostgres(Ledger, Case):
    @classmethod
    def setUpClass(cls):
        cls.postgres = Postgres()
        cls.addClassCleanup(cls.postgres.close)

    def more_settings(self):
        self.url = self.postgres.new_database()
        return ["--database", self.url]

    def edit(self, statement):
        return self.postgres.sql(self.url, f"SET search_path = pairgate; {statement}")

    edit_running = edit

    def test_a_bit_flipped_in_the_index_alone(self):
        tokens = self.spent_tokens(50)
        self.stop()
        query = (
            "SELECT pg_relation_filepath('spent_0_pkey'), encode(token, 'hex') FROM spent LIMIT 1"
        )
        ((path, token),) = self.edit(query)
        self.postgres.stop()
        index = self.postgres.folder / "data" / path
        flip(index, index.read_bytes().index(bytes.fromhex(token)) + 15)
        self.postgres.start()
        self.start()
        self.assertNotIn("accepted", self.redeem(tokens))
        self.assert_found_and_mended(tokens, "not where a lookup would find it")
        self.assertEqual(self.redeem(tokens), {"already_spent": 50})


class Upgrade(Case):
    """A folder of the first release, with many spent tokens."""

    def prepare(self):
        shutil.copytree(SAMPLE / "keys", self.data)
        self.settings[1].write_bytes((self.data / "wrapping.key").read_bytes())
        with contextlib.closing(sqlite3.connect(self.file)) as database, database:
            ((key,),) = database.execute("SELECT min(key) FROM spent")
            rows = ((key, self.random.randbytes(16), bytes(16)) for _ in range(150_000))
            database.executemany("INSERT INTO spent VALUES (?, ?, ?)", rows)
        clock = self.folder / "clock"
        clock.write_text("2000073600")
        self.flags = ["--clock-file", clock]

    def redeem_sample(self, which):
        return self.redeem((SAMPLE / f"bls-{which}.token").read_text().split(), "bls")

    def test_it_gets_its_sums_and_checksums_however_often_it_is_killed(self):
        for attempt in range(10):
            self.start(*self.flags)
            time.sleep(0.05 * (attempt + self.random.random()))
            self.stop(signal.SIGKILL)
        self.start(*self.flags)
        self.assertEqual(self.redeem_sample("spent"), {"already_spent": 1})
        self.assertEqual(self.redeem_sample("unspent"), {"accepted": 1})
        self.until(lambda: self.gauge("ledger_checked_timestamp_seconds") > 0)
        self.assertEqual(self.problems(), "")
        self.stop()
        self.assertEqual(self.rows("SELECT sum(count) FROM spent_sums"), [(150_003,)])
        flip(self.file, self.file.stat().st_size // 2)
        self.start(*self.flags)
        self.await_problem("fails its checksum")

    def test_destroy_empties_the_log_while_the_check_runs(self):
        self.start(*self.flags)
        for number in range(5):
            self.cli("key", "create", f"k{number}", "--purpose", "sign")
            self.cli("key", "disable", f"k{number}")
            self.cli("key", "destroy", f"k{number}", "--all", "--yes")
        self.assertEqual(self.redeem_sample("unspent"), {"accepted": 1})
        self.cli("key", "destroy", "k0", "--all", "--yes")
        self.assertEqual(self.wal.stat().st_size, 0)

    def test_a_copy_from_before_the_upgrade_is_noticed(self):
        before = self.snapshot()
        self.start(*self.flags)
        self.assertEqual(self.redeem_sample("unspent"), {"accepted": 1})
        self.stop()
        self.put_back(before)
        self.start(*self.flags)
        self.assertEqual(self.redeem_sample("unspent"), {"suspended": 1})

    def test_a_move_to_postgres_does_not_hide_such_a_copy(self):
        before = self.snapshot()
        self.start(*self.flags)
        self.assertEqual(self.redeem_sample("unspent"), {"accepted": 1})
        self.stop()
        self.put_back(before)
        self.move_to_postgres()
        self.start(*self.flags)
        self.assertEqual(self.redeem_sample("unspent"), {"suspended": 1})
