"""Billing periods, a step at a time, so that a fault can come between any two steps."""

import contextlib
import functools
import itertools

from cluster import PATIENCE, ROOT, wait_until
from tolling import HOUR, PLACE, Reader, utc

from bad_days.servers import TRY_FOR, RefusedError

DAY = 24 * HOUR
ACCOUNTS = {"postpaid": "no,10000", "prepaid": "yes,"}


class Driving:
    def __init__(self, site, history, chance):
        self.site, self.history, self.chance, self.toll = site, history, chance, site.toll
        self.folder, self.clock = site.folder, site.clock
        self.plates, self.payments, self.periods = [], [], []
        self.timeout, self.start_time = PATIENCE, site.now
        self.announce()
        self.enrol("PG1", "prepaid")
        self.pay("prepaid", "5000.00", "bank-0")
        self.steps = itertools.chain.from_iterable(map(self.period, itertools.count(1)))
        self.next_step = next(self.steps)

    def toll_flags(self):
        return ["--server", self.toll.address, "--insecure", "--json"]

    def work(self):
        self.next_step()
        self.next_step = next(self.steps)

    def try_to_work(self):
        """A server that is damaged, or on a wrong clock, may refuse. It must not answer wrongly."""
        if self.next_step.func.__name__ in ("drive", "finish_period"):
            return
        self.timeout = TRY_FOR
        with contextlib.suppress(RefusedError):
            self.work()
        self.timeout = PATIENCE

    def period(self, number):
        step, chance = functools.partial, self.chance
        yield step(self.enrol, f"PG{number + 1}", chance.choice([*ACCOUNTS, f"own-{number}"]))
        plates = self.plates[-1:] + chance.sample(self.plates[:-1], min(number, 2))
        for plate in plates:
            yield step(self.get_tokens, plate, "register", chance.randint(10, 30))
        yield step(self.drive, plates)
        yield step(self.get_tokens, chance.choice(plates), "top-up", 35)
        yield step(self.pay, "prepaid", f"{chance.randint(1, 99)}.00", f"bank-{number}")
        yield step(self.drive, chance.sample(plates, 2))
        self.site.set_time(self.start_time + HOUR + 3 * DAY + 60)
        for plate in plates:
            yield step(self.settle, plate)
        yield step(self.site.set_time, self.start_time + 11 * DAY)  # past the deadline
        yield step(self.finish_period)

    def operate(self, *words, **options):
        return self.toll.rows(*words, timeout=self.timeout, **options)

    def vehicle(self, plate, *words, **options):
        unit = ["--unit", self.folder / f"{plate}.unit", "--clock-file", self.clock]
        return self.operate("vehicle", *words, *unit, **options)

    def announce(self):
        self.periods.append(f"period-{len(self.periods) + 1}")
        times = ["--start", utc(self.start_time), "--end", utc(self.start_time + HOUR)]
        scheme = ["--scheme", self.chance.choice(["no-record", "spot-record"])]
        tariff = ["--tariff", ROOT / "toll/protocol/sample-tariff.toml"]
        self.operate("period", "announce", self.periods[-1], *tariff, *times, *scheme)
        self.let_the_reader_call()  # so that someone can give the entry back

    def enrol(self, plate, account):
        terms = ACCOUNTS.get(account, ACCOUNTS["postpaid"])
        sheet = f"plate,account,class,prepaid,credit_limit\n{plate},{account},car,{terms}\n"
        (row,) = self.operate("vehicles", "import", "-", stdin=sheet)
        code = self.folder / f"{plate}.code"
        if row["code"]:  # a repeat has none if the code is used
            code.write_text(row["code"])
        self.vehicle(plate, "enrol", "--code-file", code)
        self.plates.append(plate)

    def get_tokens(self, plate, how, count):
        self.vehicle(plate, how, "--period", self.periods[-1], "--count", count)

    def pay(self, account, amount, reference):
        self.operate("payment", account, amount, "--reference", reference)
        if (account, amount, reference) not in self.payments:
            self.payments.append((account, amount, reference))

    @contextlib.contextmanager
    def reader(self, camera="-"):
        with contextlib.closing(Reader(self, "reader", camera)) as reader:
            reader.wait_for("periods", lambda count: count == len(self.periods))
            yield reader
            reader.stop()

    def drive(self, plates):
        self.site.set_time(max(self.site.now, self.start_time) // 60 * 60 + 300)
        camera = self.folder / "camera.jsonl"
        camera.write_text("")
        with self.reader(camera) as reader:
            self.site.tick(7)
            trip = f"time,latitude,longitude,camera\n{self.site.now},{PLACE},yes\n"
            words = ["drive", "-", "--at-once", "--radio", reader.radio, "--camera", camera]
            for plate in plates:
                (summary,) = self.vehicle(plate, *words, stdin=trip)
                self.history.add("driven", plate=plate, period=self.periods[-1], **summary)
            reader.wait_for("passages", lambda count: count == len(plates))
            self.site.tick(7)

    def let_the_reader_call(self):
        with self.reader() as reader:
            reader.wait_for("backlog", lambda count: count == 0)

    def settle(self, plate):
        # The status is 1 if the bill is not what the unit expects, which is the checker's to judge.
        (row,) = self.vehicle(plate, "settle", "--period", self.periods[-1], statuses=(0, 1))
        self.history.add("settled", plate=plate, period=self.periods[-1], billed=row["billed"])

    def is_recovering(self):
        return self.operate("recovery", "report")[0]["recovering"]

    def recover(self):
        """Every unit calls, and the operator enters the payments again and ends the recovery."""
        if not self.is_recovering():
            return
        for plate in self.plates:
            self.vehicle(plate, "head")
        self.let_the_reader_call()
        for payment in self.payments:
            self.pay(*payment)
        self.operate("recovery", "end", "--yes")
        wait_until(lambda: not self.toll.problems(), "the toll is ready")

    def finish_period(self):
        self.recover()
        for period in self.operate("period", "list"):
            if period["state"] == "overdue":
                self.operate("period", "close", period["name"], "--yes")
        self.record_books()
        self.start_time += 12 * DAY
        self.announce()

    def record_books(self):
        accounts = self.operate("account", "list")
        lines = [
            line for each in accounts for line in self.operate("account", "statement", each["name"])
        ]
        self.history.add(
            "books",
            bills=[line for line in lines if line["type"] == "bill"],
            owed=sum(each["balance"] for each in accounts),
            paid=sum(round(100 * float(amount)) for _, amount, _ in self.payments),
            cases=self.operate("case", "list"),
            quarantined=[each for each in self.operate("readers", "list") if each["quarantine"]],
        )
