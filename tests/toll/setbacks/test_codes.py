"""A copy of the books gives no enrolment code."""

import json
import shutil

import postgres
from bad_day import TESTS, BadDayCase, postgres_only, sqlite_only

SAMPLE = TESTS / "compat/samples/toll/1"


class CodesCase(BadDayCase):
    def assert_hidden(self, code, copy):
        for file in [copy] if copy.is_file() else filter(lambda f: f.is_file(), copy.rglob("*")):
            self.assertFalse(code in file.read_bytes(), file)


class CodesTest(CodesCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.code = self.code_for("B 1")

    def test_no_copy_has_a_code_and_a_restore_still_shows_it(self):
        copy = self.back_up()
        self.assert_hidden(self.code, copy)
        self.assert_hidden(self.code, self.data)
        self.put_back(copy)
        self.assertEqual(self.code_for("B 1"), self.code)

    @sqlite_only
    def test_without_its_key_a_code_still_enrols_until_an_import_gives_a_new_one(self):
        other = self.code_for("B 2")
        self.put_back(self.back_up(), new_machine=True)
        self.cli("recovery", "end", "--yes")
        self.assertEqual({row["state"] for row in self.rows("vehicles", "list")}, {"waiting"})
        self.enrol(other)
        new = self.code_for("B 1")
        self.assertNotEqual(new, self.code)
        self.assertEqual(self.code_for("B 1"), new)
        self.enrol(self.code, status=3)
        self.enrol(new)

    @postgres_only
    def test_a_replica_on_another_machine_shows_the_same_code(self):
        self.data = self.new_place()
        other = self.serve("--state", self.new_place())
        self.flags = ["--server", other.address, "--insecure"]
        self.assertEqual(self.code_for("B 1"), self.code)


class FirstReleaseCodesTest(CodesCase):
    def setUp(self):
        super().setUp()
        self.code = json.loads((SAMPLE / "record.json").read_text())["code"].encode()
        self.old = shutil.copytree(SAMPLE / "toll", self.new_place())
        self.assertIn(self.code, (self.old / "books.db").read_bytes())

    def imported_again(self):
        (row,) = self.rows("vehicles", "list", "--plate", "B-PG 2")
        sheet = f"plate,account,class\nB-PG 2,{row['account']},{row['vehicle_class']}\n"
        return self.rows("vehicles", "import", "-", stdin=sheet.encode())[0]["code"].encode()

    @sqlite_only
    def test_the_first_start_seals_them(self):
        self.put_back(self.old)
        self.assert_hidden(self.code, self.data)
        self.assertEqual(self.imported_again(), self.code)

    @sqlite_only
    def test_a_backup_leaves_them_out_and_move_secrets_seals_them(self):
        copy = self.new_place()
        self.cli("backup", copy, "--data", self.old, via=[])
        self.assert_hidden(self.code, copy)
        self.cli("move-secrets", "--data", self.old, via=[])
        self.assert_hidden(self.code, self.old)
        self.put_back(copy)
        self.cli("recovery", "end", "--yes")
        self.enrol(self.code)

    @postgres_only
    def test_a_move_to_postgresql_is_no_setback_and_every_replica_then_shows_them(self):
        self.stop()
        postgres.sql(self.url, "DROP SCHEMA pairgate_toll CASCADE")
        self.data, on_postgres = self.old, self.mode
        self.mode = on_postgres[: on_postgres.index("--database")]
        self.stop(self.serve())
        self.cli("move", "--data", self.data, "--to", self.url, via=[])
        self.mode = on_postgres
        self.serve()
        self.data = self.new_place()
        other = self.serve("--state", self.new_place())
        self.flags = ["--server", other.address, "--insecure"]
        self.assertFalse(self.report()[0]["recovering"])
        self.assertEqual(self.imported_again(), self.code)
        self.assert_hidden(self.code, self.back_up())
