"""A toll and its pairgated that can be backed up and restored, under units that drive on."""

import os
import shutil
import subprocess
import sys
import unittest
from contextlib import contextmanager
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "vehicle"))

import postgres
from databases import editing
from garage import PRICE, RING, SETTLEMENT, GarageCase
from toll_site import DAY, SAMPLE_TARIFF

DEADLINE = SETTLEMENT + 7 * DAY
ON_POSTGRES = "PAIRGATE_TEST_POSTGRES" in os.environ
SCHEMAS = {"toll": "pairgate_toll", "keys": "pairgate"}

sqlite_only = unittest.skipIf(ON_POSTGRES, "it needs a data folder")


class RestoreCase(GarageCase):
    def open_site(self):
        self.backups = 0
        self.state = self.folder / "state"
        super().open_site()

    def serve(self, *words):
        return super().serve("--state", self.state, *words)

    def back_up(self):
        self.backups += 1
        backup = self.folder / f"backup-{self.backups}"
        backup.mkdir()
        if ON_POSTGRES:
            for name, schema in SCHEMAS.items():
                argv = [postgres.program("pg_dump"), "-n", schema, "-f", backup / name]
                subprocess.run([*argv, self.mode[-1]], check=True)
            return backup
        self.cli("backup", backup / "toll", "--data", self.data, via=[])
        self.copy_folder(self.signer, "keys", backup / "keys")
        return backup

    def copy_folder(self, daemon, name, target):
        daemon.kill()
        shutil.copytree(self.folder / name, target)
        daemon.start()

    def put_back(self, backup, name):
        """`pairgated restore` would keep what the live database knows, so nothing is left of it."""
        if ON_POSTGRES:
            drop = f"DROP SCHEMA {SCHEMAS[name]} CASCADE;"
            postgres.sql(self.mode[-1], drop + (backup / name).read_text())
        else:
            shutil.rmtree(self.folder / name)
            shutil.copytree(backup / name, self.folder / name)

    def bar_more_entries(self, backup):
        """Books that are restored from it fail to store a second entry of the schedule."""
        if ON_POSTGRES:
            with (backup / "toll").open("a") as dump:
                dump.write("ALTER TABLE pairgate_toll.schedule ADD CHECK (position < 2);")
            return
        with editing(backup / "toll/books.db") as books:
            books.execute(
                "CREATE TRIGGER bar BEFORE INSERT ON schedule BEGIN SELECT raise(ABORT, 'no'); END"
            )

    def restore(self, backup, toll=True, keys=False, new_machine=False):
        self.server.kill()
        if keys:
            self.signer.kill()
            self.put_back(backup, "keys")
            self.signer.start()
        if toll:
            self.put_back(backup, "toll")
        if new_machine:
            shutil.rmtree(self.state)
        self.server.start()
        if toll and new_machine and ON_POSTGRES:
            self.cli("recovery", "begin")

    def settle(self, **options):
        """Late enough after any restore that the toll waits for no reader."""
        self.set_time(max(SETTLEMENT, int(self.clock.read_text()) + 2 * 3600))
        (row,) = self.vehicle("settle", **options)
        return row

    def end_recovery(self):
        self.cli("recovery", "end", "--yes")

    def findings(self, kind):
        rows = self.rows("recovery", "report")
        return [row for row in rows if row.get("kind") == kind]

    def import_plate(self, plate, account, **columns):
        columns = {"plate": plate, "account": account, "class": "car", **columns}
        if "prepaid" not in columns:
            columns.setdefault("credit_limit", self.credit_limit)
        sheet = ",".join(columns) + "\n" + ",".join(columns.values()) + "\n"
        (row,) = self.rows("vehicles", "import", self.file("vehicles.csv", sheet))
        return row["code"].encode()

    def enrolled(self, code, name, **options):
        unit = self.folder / name
        self.vehicle("enrol", "--code-file", "-", stdin=code, unit=unit, **options)
        return unit

    def spend(self, tokens, start=0, unit=None):
        self.drive(*[(60 * (start + minute), RING) for minute in range(tokens)], unit=unit)

    def fetch(self, unit, *ranges, status=0):
        """Has the unit ask for exactly these indices, and show the toll nothing that it holds."""
        for table in ("receipts", "tokens", "requests"):
            self.sql(f"DELETE FROM {table}", unit)
        self.sql("INSERT OR IGNORE INTO periods (number) VALUES (1)", unit)
        for first, end in ranges:
            self.sql(f"INSERT INTO requests VALUES (1, {first}, {end - first}, 0)", unit)
        # With one that is spent, it wants no others.
        self.sql("INSERT INTO tokens VALUES (1, -1, 1, x'', x'', x'', x'')", unit)
        self.vehicle("register", "--count", 1, "--period", "first", unit=unit, status=status)
        self.sql("DELETE FROM tokens WHERE number = -1", unit)
        return self.sql("SELECT count(*) FROM tokens", unit)[0][0]

    def twin(self, name):
        return shutil.copy(self.unit, self.folder / name)

    @contextmanager
    def signed_only(self):
        """What is asked for meanwhile is left in pairgated's record alone, as a lost race is."""
        self.copy_folder(self.server, "toll", self.folder / "unseen/toll")
        yield self.twin("racer.db")
        self.restore(self.folder / "unseen", new_machine=True)

    def withhold_receipts(self, unit=None):
        """As a cheat would, and as a unit of the first release has none."""
        self.sql("DELETE FROM receipts", unit)

    def statement(self, account="fleet-1"):
        return self.rows("account", "statement", account)

    def balance(self, account="fleet-1"):
        return self.statement(account)[0]["balance"]

    def assert_owes(self, tokens, account="fleet-1"):
        self.assertEqual(self.balance(account), tokens * PRICE)
        self.assertEqual(self.rows("case", "list"), [])

    def cheaper_tariff(self, price):
        text = SAMPLE_TARIFF.read_text().replace('car = "0.04"', f'car = "{price}"')
        return self.file("cheaper.toml", text)

    def head(self):
        return self.rows("period", "head")[0]["head"]
