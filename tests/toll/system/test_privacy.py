"""After a no-record run, nothing that is stored or logged joins an honest driver to a sighting."""

import base64
import collections
import contextlib
import csv
import shutil
import sqlite3
import tempfile
from pathlib import Path

from simulation import SimulationCase


def tables_of(database):
    """Read from a copy, since opening the database would fold its WAL into it."""
    with tempfile.TemporaryDirectory() as folder:
        for file in database.parent.glob(database.name + "*"):
            shutil.copy(file, folder)
        with contextlib.closing(sqlite3.connect(Path(folder, database.name))) as copy:
            copy.row_factory = sqlite3.Row
            names = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return {n: [dict(row) for row in copy.execute(f"SELECT * FROM {n}")] for (n,) in names}


def spellings(value):
    return [value, value.hex().encode(), value.hex().upper().encode(), base64.b64encode(value)[:-4]]


def holds_any(content, values):
    """A value of 15 bytes or more covers an aligned word, which quickly rules out most."""
    words = {content[at : at + 8] for at in range(0, len(content), 8)}
    likely = (value for value in values if any(value[at : at + 8] in words for at in range(8)))
    return any(value in content for value in likely)


class Remains:
    """All that a run left with the servers and readers. The units are the drivers' own."""

    def __init__(self, folder):
        self.folder = folder
        self.books = tables_of(folder / "toll/books.db")
        self.roads = [tables_of(file) for file in folder.glob("toll/road/*.db")]
        self.sightings = [row for road in self.roads for row in road["broadcasts"]]
        with (folder / "drivers.csv").open() as file:
            truth = {row["plate"]: row for row in csv.DictReader(file)}
        self.clear, self.cheats, self.shared_accounts = [], set(), set()
        for vehicle in self.books["vehicles"]:
            driver = truth[vehicle["plate"]]
            if driver["conduct"] != "honest":
                self.cheats.add(vehicle["plate_key"])
            if (driver["conduct"], driver["suspicions"]) == ("honest", "0"):
                self.clear.append(vehicle)
            else:
                self.shared_accounts.add(vehicle["account"])

    def names(self):
        """Whatever identifies an honest driver that raised no suspicion."""
        for vehicle in self.clear:
            yield from (vehicle[column].encode() for column in ["plate", "plate_key"])
            if vehicle["account"] not in self.shared_accounts:
                yield vehicle["account"].encode()
            for column in ["public_id", "spot_secret", "unit_digest"]:
                yield from spellings(vehicle[column])

    def marks(self):
        """Whatever identifies a sighting, unless its token is evidence against a cheat."""
        against_cheats = {
            case["id"] for case in self.books["cases"] if case["plate"] in self.cheats
        }
        evidence = b"".join(
            row["item"] for row in self.books["evidence"] if row["toll_case"] in against_cheats
        )
        for row in self.sightings:
            datagram = row["datagram"]
            r, key, b, signatures = (
                datagram[27:59],
                datagram[60:92],
                datagram[96:124],
                datagram[-80:],
            )
            if r not in evidence:
                for value in [row["message"][:16], r, key, b, signatures[:16], signatures[16:]]:
                    yield from spellings(value)

    def leaks(self):
        names, marks = set(self.names()), set(self.marks())
        readers = [row["name"].encode() for row in self.books["readers"]]
        found = collections.defaultdict(set)
        for file in self.folder.rglob("*"):
            path = file.relative_to(self.folder).as_posix()
            if not file.is_file() or path.startswith(("units/", "drivers.csv")):
                continue
            content = file.read_bytes()
            if path.startswith(("readers/", "toll/road/")):
                if any(name in content for name in names):
                    found["a name among sightings"].add(path)
            elif holds_any(content, marks):
                found["a sighting among names"].add(path)
            for line in content.splitlines() if file.suffix in [".log", ".jsonl"] else []:
                if any(name in line for name in names) and any(each in line for each in readers):
                    found["a name beside a reader"].add(path)
        ids = {vehicle["id"] for vehicle in self.clear}
        bills = {bill["id"] for bill in self.books["bills"] if bill["vehicle"] in ids}
        cases = {case["id"] for case in self.books["cases"] if case["vehicle"] in ids}
        references = {"vehicle": ids, "bill": bills, "toll_case": cases}
        for tables in [self.books, *self.roads]:
            for table, rows in tables.items():
                for row in (
                    rows if rows and (tables is not self.books or "reader" in rows[0]) else []
                ):
                    is_named = any(str(value).encode() in names for value in row.values())
                    if is_named or any(row.get(key) in each for key, each in references.items()):
                        found["a row"].add(table)
        return dict(found)


class Privacy(SimulationCase):
    def kept(self, scheme):
        folder = self.scratch()
        self.simulate("--scheme", scheme, "--keep", folder)
        remains = Remains(folder)
        self.assertGreaterEqual(len(remains.clear), 3)
        self.assertGreater(len(set(remains.marks())), 1000)
        return remains

    def test_no_record_until_a_leak_is_planted(self):
        remains = self.kept("no-record")
        self.assertEqual(remains.leaks(), {})

        def append(path, content):
            with (remains.folder / path).open("ab") as file:
                file.write(content)

        driver = remains.clear[0]
        append("readers/ring-1/queue.db-wal", driver["plate_key"].encode())
        append("toll/books.db-wal", next(remains.marks()))
        append("toll/audit.jsonl", f"ring-1 saw {driver['plate']}\n".encode())
        remains.books["suspicions"][0]["vehicle"] = driver["id"]
        planted = {
            "a name among sightings": {"readers/ring-1/queue.db-wal"},
            "a sighting among names": {"toll/books.db-wal"},
            "a name beside a reader": {"toll/audit.jsonl"},
            "a row": {"suspicions"},
        }
        self.assertEqual(remains.leaks(), planted)

    def test_time_bound(self):
        self.assertEqual(self.kept("time-bound").leaks(), {})

    def test_spot_record_does_keep_plates(self):
        leaks = self.kept("spot-record").leaks()
        self.assertEqual(leaks["a row"], {"broadcasts"})
        self.assertIn("a name among sightings", leaks)
