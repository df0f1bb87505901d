"""A toll with a settled period and one of each scheme, a unit, and a reader that is offline."""

import shutil

from workshop import DAWN, Workshop

# isort: split
from roadside import ReaderCase, utc
from toll_site import DAY, SAMPLE_TARIFF

HOUR = 3600
# The name, start, scheme and suite of each. They last an hour. The last runs at DAWN.
PERIODS = [
    ("settled", DAWN - 7 * DAY, "no-record", "g1-basic"),
    ("timed", DAWN - 4 * HOUR, "time-bound", "g1-basic"),
    ("spot", DAWN - 2 * HOUR, "spot-record", "rsa"),
    ("running", DAWN, "no-record", "g1-basic"),
]
PLATE = "B-PG 1"


class Site(ReaderCase, Workshop):
    def open_site(self):
        super().open_site()
        self.data = self.folder / "toll"
        self.unit = self.folder / "car.unit"
        self.start_signer()
        self.server = self.serve()
        self.flags = ["--server", self.server.address, "--insecure"]

    def start(self):
        self.camera.unlink(missing_ok=True)
        self.launch().wait_for(periods=len(PERIODS))
        self.advance(6)
        return self.reader

    def advance_to(self, seconds):
        self.advance(seconds - self.now)

    def as_driver(self, *words, unit=None, **options):
        unit = unit or self.unit
        return self.rows("vehicle", *words, "--unit", unit, "--clock-file", self.clock, **options)

    def view(self, *words):
        return self.as_driver(*words[1:]) if words[0] == "vehicle" else self.rows(*words)


class Maker(Site):
    """In each period the car spends two tokens that a reader hears, and two that none does."""

    def make(self):
        tariff = self.folder / "tariff.toml"
        tariff.write_text(SAMPLE_TARIFF.read_text().replace('truck = "0.10"\n', ""))
        self.advance_to(PERIODS[0][1])
        for name, start, scheme, suite in PERIODS:
            terms = ["--start", utc(start), "--end", utc(start + HOUR), "--tariff", tariff]
            terms += ["--scheme", scheme, "--suite", self.only_suite or suite]
            self.cli("period", "announce", name, *terms)
        sheet = f"plate,account,class,credit_limit\n{PLATE},fleet-1,car,500\nB-PG 2,fleet-1,car,\n"
        car, waiting = self.rows("vehicles", "import", "-", stdin=sheet.encode())
        self.record |= {"code": waiting["code"], "unheard": {}}
        self.as_driver("enrol", "--code-file", "-", stdin=car["code"].encode())
        for name, *_ in PERIODS:
            self.as_driver("register", "--period", name, "--count", 6)
        shutil.copy(self.unit, self.folder / "stale.unit")

        for name, start, *_ in PERIODS:
            self.drive_in(name, start)
            if name == "settled":
                self.settle_first_period()
        self.queue_a_conflict()
        (self.folder / "car.seed").write_bytes(
            self.cli("vehicle", "seed", "--unit", self.unit).stdout
        )
        self.record["time"] = self.now
        self.record_views(
            self.view,
            *("period head", "period list", "vehicles list", "account statement fleet-1"),
            *("ledger export", "case list", "case show 1", "readers list"),
            *(f"{view} show {name}" for name, *_ in PERIODS for view in ["period", "tariff"]),
            *(f"vehicle {view}" for view in ["usage", "head", "statement", "cases"]),
        )
        self.stop(self.server)
        self.stop(self.signer)
        self.keep(
            *("keys/pairgate.db", *self.wrapping_keys, "toll/books.db", "toll/road/*.db"),
            *(str(key.relative_to(self.folder)) for key in self.plate_keys()),
            *("reader/queue.db", "*.unit", "*.seed", "tariff.toml"),
        )

    def drive_in(self, name, start):
        self.advance_to(start + 60)
        self.start()
        self.drive_past(PLATE, self.broadcasts(self.unit))
        self.finish(invalid=0, ignored=0, suspicions=0, backlog=0)
        self.advance_to(start + 600)
        unheard = [datagram.hex() for datagram in self.broadcasts(self.unit)]
        self.record["unheard"][name] = {"time": self.now, "datagrams": unheard}

    def settle_first_period(self):
        """The car's old copy is fined for it."""
        self.start()
        self.drive_past(PLATE, self.broadcasts(self.clone(self.folder / "stale.unit")))
        self.finish(conflicts=2)
        self.advance(4 * DAY)
        self.as_driver("settle")
        self.cli("case", "uphold", 1, "--reason", "a token in two intervals")
        self.cli("payment", "fleet-1", "10.00", "--reference", "bank-1")

    def queue_a_conflict(self):
        self.advance(120)
        self.start()
        self.line.is_up = False
        self.drive_past("CLONE 9", self.broadcasts(self.clone(self.folder / "stale.unit")))
        self.finish(backlog=1)
