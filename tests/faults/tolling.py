"""Billing periods, one after another, and payments all the while."""

import contextlib
import itertools
import json
import shutil
import signal
import subprocess
import time
from datetime import datetime, timezone

from cluster import PATIENCE, PROGRAMS, ROOT, TETHER, wait_until
from workload import at_once

ACCOUNTS = {"postpaid": "no,10000", "prepaid": "yes,"}
VEHICLES = 3  # in each period; the first is new
PLACE = "52.52,13.40"
HOUR = 3600


def utc(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


class Reader:
    def __init__(self, cluster, name, camera="-"):
        words = ["reader", "run", "--name", name, "--folder", cluster.folder / name]
        words += ["--position", PLACE, "--camera", camera, "--radio", "127.0.0.1:0"]
        argv = [PROGRAMS / "pairgate-toll", *cluster.toll_flags(), *words]
        with (cluster.folder / "readers.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*TETHER, *argv, "--clock-file", cluster.clock],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.radio = self.process.stdout.readline().split()[-1]

    def wait_for(self, name, is_enough):
        def count():
            self.process.send_signal(signal.SIGUSR1)
            return json.loads(self.process.stdout.readline())[name]

        wait_until(lambda: is_enough(count()), f"the reader's count of {name} is right")

    def stop(self):
        """Returns whether it has uploaded everything."""
        self.process.terminate()
        return json.loads(self.process.communicate(timeout=PATIENCE)[0])["backlog"] == 0

    def close(self):
        with self.process:
            self.process.kill()


class Tolling:
    def __init__(self, work):
        self.work, self.history, self.cluster = work, work.history, work.cluster
        self.toll, self.servers = work.toll, work.cluster.tolls.addresses
        self.plates, self.references = [], itertools.count(1)
        self.number, self.start_time = 0, self.cluster.now
        self.tariff = self.cluster.folder / "tariff.toml"
        sample = (ROOT / "toll/protocol/sample-tariff.toml").read_text()
        self.tariff.write_text(sample.replace('"3d"', '"5m"').replace('"7d"', '"10m"'))

    def prepare(self):
        self.announce()
        at_once(self.enrol, [self.new_plate(n) for n in range(VEHICLES - 1)])
        self.pay("prepaid", 1_000_000, None, self.new_reference())

    def start(self):
        self.work.repeat("periods", self.period)
        self.work.repeat("payments", self.race_payment)

    def announce(self):
        self.number += 1
        self.name = f"period-{self.number}"
        times = ["--start", utc(self.start_time), "--end", utc(self.start_time + HOUR)]
        self.toll("period", "announce", self.name, "--tariff", self.tariff, *times)

    def new_plate(self, number):
        self.plates.append(f"PG{len(self.plates) + 1}")
        return self.plates[-1], list(ACCOUNTS)[number % 2]

    def unit(self, plate, suffix=".unit"):
        return self.cluster.folder / (plate + suffix)

    def vehicle(self, unit, *words, **options):
        clock = ["--clock-file", self.cluster.clock]
        return self.toll("vehicle", *words, "--unit", unit, *clock, **options)

    def enrol(self, vehicle):
        plate, account = vehicle
        sheet = f"plate,account,class,prepaid,credit_limit\n{plate},{account},car,"
        (row,) = self.toll("vehicles", "import", "-", stdin=f"{sheet}{ACCOUNTS[account]}\n")
        self.vehicle(self.unit(plate), "enrol", "--code-file", "-", stdin=row["code"])

    def period(self, chance):
        self.enrol(self.new_plate(self.number))
        plates = [self.plates[-1], *chance.sample(self.plates[:-1], VEHICLES - 1)]
        at_once(self.register, [(plate, chance.randint(15, 40)) for plate in plates])
        # One keeps a copy from before its trip, and later returns its spent tokens from that.
        cheat = plates[0]
        shutil.copy(self.unit(cheat), self.unit(cheat, ".copy"))
        self.drive(plates, chance)

        self.cluster.set_time(self.start_time + HOUR + 6 * 60)
        settlers = []
        for plate in plates:
            if plate == cheat:
                self.unit(plate, ".copy").replace(self.unit(plate))
            twin = shutil.copy(self.unit(plate), self.unit(plate, ".twin"))
            units, servers = [self.unit(plate), twin], chance.sample(self.servers, 2)
            settlers += [
                (plate, plate == cheat, *pair) for pair in zip(units, servers, strict=True)
            ]
        at_once(self.settle, settlers)

        self.cluster.set_time(self.start_time + HOUR + 20 * 60)
        self.toll("period", "close", self.name, "--yes")
        self.start_time += 3 * HOUR
        self.announce()

    def register(self, order):
        plate, count = order
        words = ["register", "--period", self.name, "--count", count]
        (row,) = self.vehicle(self.unit(plate), *words)
        self.history.add("registered", plate=plate, period=self.name, issued=row["issued"])

    def drive(self, plates, chance):
        self.cluster.set_time(self.start_time + chance.randrange(60, HOUR // 2))
        trip = f"time,latitude,longitude\n{self.cluster.now},{PLACE}\n"
        name = f"reader-{self.number}"
        with contextlib.closing(Reader(self.cluster, name)) as reader:
            reader.wait_for("periods", lambda count: count == self.number)
            words = ["drive", "-", "--at-once", "--radio", reader.radio]
            trips = [self.vehicle(self.unit(plate), *words, stdin=trip)[0] for plate in plates]
            reader.wait_for("datagrams", lambda n: n == sum(each["datagrams"] for each in trips))
            is_uploaded = reader.stop()
        if not is_uploaded:
            with contextlib.closing(Reader(self.cluster, name)) as reader:
                reader.wait_for("backlog", lambda count: count == 0)
        for plate, summary in zip(plates, trips, strict=True):
            self.history.add("driven", plate=plate, period=self.name, spent=summary["spent"])

    def settle(self, settler):
        plate, cheats, unit, server = settler
        # The status is 1 if the bill is not what the unit expects, which is the checker's to judge.
        (row,) = self.vehicle(unit, "settle", "--period", self.name, first=server, statuses=(0, 1))
        self.history.add(
            "settled", plate=plate, period=self.name, billed=row["billed"], cheats=cheats
        )

    def new_reference(self):
        return f"bank-{next(self.references)}"

    def pay(self, account, amount, server, reference):
        words = ["payment", account, f"{amount / 100:.2f}", "--reference", reference]
        (row,) = self.toll(*words, first=server)
        self.history.add(
            "paid", account=account, reference=reference, amount=amount, repeat=row["repeat"]
        )

    def race_payment(self, chance):
        """Two replicas get the same payment at once."""
        account, amount = chance.choice(list(ACCOUNTS)), chance.randint(1, 99_999)
        reference = self.new_reference()
        at_once(
            lambda server: self.pay(account, amount, server, reference),
            chance.sample(self.servers, 2),
        )
        time.sleep(0.2)
