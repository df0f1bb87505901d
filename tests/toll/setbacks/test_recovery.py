"""The books or the sightings go back in time, and the toll recovers."""

import html
import json
import shutil
import sqlite3
import time
import urllib.request
from contextlib import closing

import postgres
from bad_day import (
    DEADLINE,
    END,
    PRICE,
    TESTS,
    BadDayCase,
    Visitor,
    postgres_only,
    sqlite_only,
    utc,
)
from toll_site import DAY, PATIENCE, SAMPLE_TARIFF

RECOVERING = "pairgate-toll recovery end"


class NoticingTest(BadDayCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.unit = self.vehicle("B 1")

    def test_a_crash_and_a_move_to_a_new_machine_are_no_setback(self):
        self.server.kill()
        self.server.start()
        self.assertEqual(self.problems(), "")
        self.pay("bank-1")
        self.stop()
        self.server.argv += ["--state", str(self.new_place())]
        self.server.start()
        self.assertEqual(self.problems(), "")
        self.assertFalse(self.report()[0]["recovering"])

    def test_a_backup_is_noticed_and_the_recovery_outlasts_a_restart(self):
        copy = self.back_up()
        self.pay("bank-1")
        self.put_back(copy)
        self.assertIn(RECOVERING, self.problems())
        self.assertIn('"Setback"', (self.data / "audit.jsonl").read_text())
        self.server.kill()
        self.server.start()
        self.assertIn(RECOVERING, self.problems())

    @sqlite_only
    def test_a_backup_is_noticed_on_a_new_machine_too(self):
        self.put_back(self.back_up(), new_machine=True)
        self.assertIn("is a backup", self.problems())
        self.assertFalse(self.report()[0]["whole_journal"])

    @sqlite_only
    def test_trying_a_backup_beside_the_live_toll_is_no_setback_for_that(self):
        live, self.data = self.data, self.back_up()
        trial = ["--server", self.serve().address, "--insecure"]
        self.data = live
        self.cli("vehicles", "lost", "B 1", via=trial)
        self.pay("bank-1")
        self.assertFalse(self.report()[0]["recovering"])
        self.assertTrue(self.rows("recovery", "report", via=trial)[0]["recovering"])
        self.put_back(self.back_up())
        self.assertEqual(self.subjects("withdrawal"), [])

    @sqlite_only
    def test_a_snapshot_is_noticed(self):
        copy = self.snapshot()
        self.pay("bank-1")
        self.put_back(copy)
        self.assertIn("gone back in time", self.problems())
        self.assertTrue(self.report()[0]["whole_journal"])

    @sqlite_only
    def test_a_lost_log_is_noticed_even_if_the_toll_has_never_stopped(self):
        self.pay("bank-1")
        self.server.kill()
        (self.data / "books.db-wal").unlink()
        self.server.start()
        self.assertIn("gone back in time", self.problems())

    @sqlite_only
    def test_sightings_that_go_back_are_noticed_and_ones_that_lost_nothing_are_not(self):
        def put_back_sightings(copy):
            self.stop()
            shutil.rmtree(self.data / "road")
            shutil.copytree(copy / "road", self.data / "road")
            self.server.start()

        before = self.back_up()
        self.start()
        self.drive_past("B 1", self.broadcasts(self.unit))
        self.finish(backlog=0)
        put_back_sightings(self.back_up())
        self.assertEqual(self.problems(), "")
        put_back_sightings(before)
        self.assertIn("the sightings of period 1 have gone back in time", self.problems())
        self.cli("recovery", "end", "--yes")
        self.wait_for_no_problem()

    def test_sightings_that_vanish_under_a_running_toll_are_noticed(self):
        if self.url:
            postgres.sql(self.url, "DROP TABLE pairgate_toll.sightings_1")
        else:
            (self.data / "road/1.db").unlink()
        self.wait_for_problem("the sightings of period 1 are missing")
        self.assertIn("sightings", self.subjects("for_operator"))
        self.start()
        self.drive_past("B 1", self.broadcasts(self.unit))
        self.finish(backlog=0)
        self.assertEqual(self.rows("period", "show", "may")[0]["sightings"], 2)

    @postgres_only
    def test_a_running_toll_forgets_the_entries_that_its_schedule_has_lost(self):
        copy = self.back_up()
        self.announce(name="june", end=END + 30 * DAY)
        self.load_dump(copy)
        self.wait_for_problem(RECOVERING)
        self.assertEqual([row["name"] for row in self.rows("period", "list")], ["may"])


@postgres_only
class FailoverTest(BadDayCase):
    def open_site(self):
        self.primary = self.own_postgres()
        self.standby = self.own_postgres(standby_of=self.primary)
        self.signer = self.daemon("pairgated", "--data", self.folder / "keys", *self.mode)
        first = f"127.0.0.1:{self.primary.port}"
        url = self.primary.new_database().replace(first, f"{first},127.0.0.1:{self.standby.port}")
        self.mode += ["--database", url + "?target_session_attrs=read-write"]
        self.data = self.folder / "toll"
        self.server = self.serve()
        self.flags = ["--server", self.server.address, "--insecure"]

    def own_postgres(self, **options):
        server = postgres.Postgres(**options)
        self.addCleanup(server.close)
        return server

    def test_a_standby_that_lagged_begins_a_recovery(self):
        self.announce()
        self.code_for("B 1")
        ((position,),) = postgres.sql(self.primary.url, "SELECT pg_current_wal_flush_lsn()")
        has_it = f"SELECT pg_last_wal_replay_lsn() >= '{position}'"
        self.until(lambda: postgres.sql(self.standby.url, has_it) == [["t"]])
        self.standby.stop()
        self.pay("lost")
        self.primary.stop("immediate")
        self.standby.start()
        self.standby.promote()
        self.wait_for_problem(RECOVERING)
        self.assertEqual(self.balance(), 0)
        self.until(lambda: self.report()[1])  # the upkeep reads the audit log
        self.assertIn('"lost"', self.report()[1][-1]["detail"])


@sqlite_only
class FirstReleaseTest(BadDayCase):
    def old_folder(self):
        return shutil.copytree(TESTS / "compat/samples/toll/1/toll", self.new_place())

    def test_its_live_folder_is_no_backup_but_a_copy_from_before_the_upgrade_is_noticed(self):
        self.put_back(self.old_folder())
        self.assertNotIn(RECOVERING, self.problems())
        self.pay("new")
        self.put_back(self.old_folder())
        self.assertIn("gone back in time", self.problems())

    def test_its_backup_is_known_for_one(self):
        live, copy = self.old_folder(), self.old_folder()
        (copy / "books.db").unlink()
        with closing(sqlite3.connect(live / "books.db")) as books:
            books.execute("VACUUM INTO ?", [str(copy / "books.db")])
        self.put_back(copy)
        self.assertIn("is a backup", self.problems())

    def test_a_backup_of_its_folder_leaves_that_as_it_was(self):
        live, copy = self.old_folder(), self.new_place()
        before = (live / "books.db").read_bytes()
        self.cli("backup", copy, "--data", live, via=[])
        self.assertEqual((live / "books.db").read_bytes(), before)
        self.put_back(copy)
        self.assertIn("is a backup", self.problems())


class RecoveringTest(BadDayCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.unit = self.vehicle("B 1")

    def test_nothing_irreversible_is_done_until_the_operator_ends_it(self):
        self.cli("recovery", "begin", "--reason", "a dump was restored")
        self.assertIn("a dump was restored", self.problems())
        cheaper = self.folder / "cheaper.toml"
        cheaper.write_text(SAMPLE_TARIFF.read_text().replace("tokens = 3", "tokens = 2"))
        self.refused(RECOVERING, "tariff", "lower", "may", cheaper)
        june = ["june", "--tariff", SAMPLE_TARIFF, "--end", utc(END + 30 * DAY)]
        self.refused(RECOVERING, "period", "announce", *june)
        self.set_time(DEADLINE)
        self.assertEqual(self.balance(), 0)
        self.refused(RECOVERING, "period", "close", "may", "--yes")

        warning = "every token: 1, for 0.48 EUR. Vehicles not heard from: 1"
        self.refused(warning, "recovery", "end", status=2)
        self.assertEqual(self.balance(), 0)
        self.cli("recovery", "end", "--yes")
        self.assertEqual(self.problems(), "")
        self.assertEqual(self.balance(), 12 * PRICE)
        self.assertIn("EndRecovery", (self.data / "audit.jsonl").read_text())
        self.cli("period", "close", "may", "--yes")
        self.cli("recovery", "end")
        summary, _ = self.report()
        self.assertEqual((summary["recovering"], summary["cause"]), (False, "a dump was restored"))

    @sqlite_only
    def test_an_audit_log_is_read_as_windows_saves_it_and_another_file_is_refused(self):
        copy = self.back_up()
        self.pay("lost")
        log = self.put_back(copy) / "audit.jsonl"
        _, clean = self.report("--audit-log", log)
        self.assertIn('"lost"', str([each["detail"] for each in clean]))
        log.write_text(log.read_text(), "utf-16", newline="\r\n")
        self.assertEqual(self.report("--audit-log", log)[1], clean)
        words = ["recovery", "report", "--audit-log", self.server.log]
        self.refused("not an audit log", *words, status=2)

    def test_the_report_lists_what_only_the_operator_can_enter_again(self):
        self.pay("kept")
        time.sleep(0.01)
        copy = self.back_up()
        self.pay("lost")
        self.cli("payment", "nobody", "5", "--reference", "refused", status=3)
        old = self.put_back(copy)
        _, findings = self.report(*([] if self.url else ["--audit-log", old / "audit.jsonl"]))
        details = [each["detail"] for each in findings if each["kind"] == "for_operator"]
        (sure,) = [each for each in details if "may have it" not in each]
        self.assertIn('"lost"', sure)
        self.assertIn("amount in minor units", sure)
        self.assertEqual(self.subjects("unheard_vehicle"), ["B 1"])
        self.assertIn(b"payments, corrections", self.cli("recovery", "report").stdout)

    def test_a_long_report_comes_whole(self):
        plates = [f"C {number}" for number in range(1100)]
        sheet = "plate,account,class\n" + "".join(f"{plate},fleet-1,car\n" for plate in plates)
        self.cli("vehicles", "import", "-", stdin=sheet.encode())
        self.stop()
        self.edit("UPDATE vehicles SET unit_digest = public_id WHERE id > 1")
        self.server.start()
        self.cli("recovery", "begin")
        self.assertEqual(self.subjects("unheard_vehicle"), ["B 1", *plates])

    def test_an_entry_s_number_is_never_given_to_another(self):
        copy = self.back_up()
        numbers = [self.pay("first")["id"]]
        for reference in "second", "third":
            self.put_back(copy)
            numbers.append(self.pay(reference)["id"])
        self.assertEqual(sorted(set(numbers)), numbers)

    def test_the_journal_keeps_a_used_code_used_and_a_lost_unit_lost(self):
        code = self.code_for("B 2")
        copy = self.back_up()
        second = self.enrol(code)
        self.cli("vehicles", "lost", "B 1")
        self.put_back(copy)
        self.assertEqual(self.subjects("withdrawal"), ["B 1"])
        self.enrol(code, status=3)
        self.cli("vehicle", "register", "--unit", second, "--count", 5)
        self.refused("lost", "vehicle", "top-up", "--unit", self.unit, "--count", 50)

    def test_the_console_and_the_gauge_show_it(self):
        self.cli("recovery", "begin", "--reason", "<restored>")
        other = self.serve("--console", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0")
        visitor = Visitor(other.process.stdout.readline().decode().split()[-1])
        visitor.sign_in((self.data / "console.password").read_text().strip())
        self.assertIn(RECOVERING, visitor.ask("/").body)
        page = visitor.ask("/recovery").body
        self.assertNotIn("<restored>", page)
        self.assertIn("<restored>", html.unescape(page))
        self.assertIn("B 1", page)

        lines = (self.folder / "pairgate-toll.log").read_text().splitlines()
        address = json.loads(next(line for line in lines if '"metrics"' in line))["address"]
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{address}/metrics", timeout=PATIENCE) as metrics:
            self.assertIn(b"\npairgate_toll_recovering 1\n", metrics.read())
