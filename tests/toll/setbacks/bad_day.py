"""A toll that can be copied, put back and damaged, on either database."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]
sys.path += [str(TESTS / "toll/reader"), str(TESTS / "toll/console")]

import postgres  # noqa: E402
from console_site import Visitor  # noqa: E402
from databases import editing  # noqa: E402
from roadside import END, ReaderCase, eventually, utc  # noqa: E402
from toll_site import DAY, PATIENCE  # noqa: E402

__all__ = ["END", "TESTS", "BadDayCase", "Visitor", "utc"]

ON_POSTGRES = "PAIRGATE_TEST_POSTGRES" in os.environ
SETTLEMENT, DEADLINE = END + 3 * DAY, END + 10 * DAY
PRICE = 4

sqlite_only = unittest.skipIf(ON_POSTGRES, "it is about SQLite's files")
postgres_only = unittest.skipUnless(ON_POSTGRES, "it is about PostgreSQL")


class BadDayCase(ReaderCase):
    def setUp(self):
        super().setUp()
        self.url = self.mode[self.mode.index("--database") + 1] if ON_POSTGRES else None
        self.copies = 0

    def stop(self, daemon=None):
        process = (daemon or self.server).process
        with process:
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), 0)

    def new_place(self):
        self.copies += 1
        return self.folder / f"copy-{self.copies}"

    def back_up(self):
        copy = self.new_place()
        if ON_POSTGRES:
            argv = [postgres.program("pg_dump"), "-n", "pairgate_toll", "-f", copy, self.url]
            subprocess.run(argv, check=True)
        else:
            self.cli("backup", copy, "--data", self.data, via=[])
        return copy

    def snapshot(self):
        self.server.kill()
        copy = shutil.copytree(self.data, self.new_place())
        self.server.start()
        return copy

    def load_dump(self, copy):
        drop = "BEGIN; DROP SCHEMA pairgate_toll CASCADE;"
        postgres.sql(self.url, f"{drop}\n{copy.read_text()}\nCOMMIT")

    def put_back(self, copy, new_machine=False):
        """Returns where the folder that it replaces has gone."""
        self.stop()
        old = self.new_place()
        if ON_POSTGRES:
            self.load_dump(copy)
        else:
            self.data.rename(old)
            shutil.copytree(copy, self.data)
        if new_machine:
            self.server.argv += ["--state", str(self.new_place())]
        self.server.start()
        return old

    def edit(self, statement):
        """As damage does, with no trigger and no checksum to see it."""
        if ON_POSTGRES:
            table = statement.split()[1]
            postgres.sql(
                self.url,
                f"SET search_path = pairgate_toll; BEGIN; ALTER TABLE {table} DISABLE TRIGGER USER;"
                f"{statement}; ALTER TABLE {table} ENABLE TRIGGER USER; COMMIT",
            )
            return
        with editing(self.data / "books.db") as books:
            query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
            triggers = books.execute(query).fetchall()
            for name, _ in triggers:
                books.execute(f"DROP TRIGGER {name}")
            books.execute(statement)
            for _, making in triggers:
                books.execute(making)

    def problems(self):
        result = subprocess.run(self.command("status"), capture_output=True, timeout=PATIENCE)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        lines = result.stdout.decode().splitlines()
        return "\n".join(line for line in lines if line.startswith("problem: "))

    def until(self, condition):
        eventually(condition, self.problems)

    def wait_for_problem(self, text):
        self.until(lambda: text in self.problems())

    def wait_for_no_problem(self):
        self.until(lambda: not self.problems())

    def refused(self, cause, *words, status=3, **options):
        self.assertIn(cause, self.cli(*words, status=status, **options).stderr.decode())

    def report(self, *words):
        summary, *findings = self.rows("recovery", "report", *words)
        return summary, findings

    def subjects(self, kind):
        return [each["subject"] for each in self.report()[1] if each["kind"] == kind]

    def code_for(self, plate):
        sheet = f"plate,account,class,credit_limit\n{plate},fleet-1,car,1000\n".encode()
        return self.rows("vehicles", "import", "-", stdin=sheet)[0]["code"].encode()

    def enrol(self, code, **options):
        unit = self.new_place()
        self.cli("vehicle", "enrol", "--unit", unit, "--code-file", "-", stdin=code, **options)
        return unit

    def pay(self, reference):
        return self.rows("payment", "fleet-1", "5", "--reference", reference)[0]

    def balance(self):
        return self.rows("account", "list")[0]["balance"]
