"""Random histories, with restores at random points. Honest bills must come out true."""

import os
import random

from restores import DEADLINE, PRICE, SETTLEMENT, RestoreCase
from toll_site import DAY, SAMPLE_TARIFF

PERIODS = ("first", "next")


class Car:
    def __init__(self, unit, account):
        self.unit, self.account = unit, account
        self.ready = dict.fromkeys(PERIODS, 0)
        self.spent = self.minute = 0


class Histories(RestoreCase):
    def step(self, choices):
        (action,) = self.dice.choices(list(choices), list(choices.values()))
        self.history.append(action.__name__)
        action()

    def join(self):
        account = f"account-{len(self.cars)}"
        self.vehicle("head", unit=self.cars[0].unit)  # so that the toll knows its classes
        terms = {"prepaid": "yes", "credit_limit": "100"} if self.dice.random() < 0.4 else {}
        code = self.import_plate(f"B-H {len(self.cars)}", account, **terms)
        self.cars.append(Car(self.enrolled(code, f"{account}.db"), account))

    def top_up(self):
        car, period = self.dice.choice(self.cars), self.dice.choice(self.periods)
        self.vehicle("head", unit=self.cars[0].unit)
        car.ready[period] += self.dice.randint(1, 6)
        self.vehicle("top-up", "--count", car.ready[period], "--period", period, unit=car.unit)

    def travel(self):
        car, period = self.dice.choice(self.cars), self.dice.choice(self.periods)
        if tokens := self.dice.randint(0, car.ready[period]):
            self.spend(tokens, car.minute + PERIODS.index(period) * DAY // 60, unit=car.unit)
            car.ready[period] -= tokens
            car.spent += tokens
            car.minute += tokens

    def announce_next(self):
        if len(self.periods) == 1:
            self.end_recovery()
            self.cli("period", "announce", "next", "--tariff", SAMPLE_TARIFF, "--end", "2033-05-21")
            self.vehicle("head", unit=self.cars[0].unit)
            self.periods.append("next")

    def keep_a_backup(self):
        self.kept.append((self.back_up(), len(self.periods)))

    def have_a_bad_day(self):
        backup, periods = self.dice.choice(self.kept)
        toll, keys = self.dice.choice([(True, False), (True, True), (False, True)])
        # A backup of pairgated must hold the periods' keys.
        keys = keys and periods == len(self.periods)
        new_machine = self.dice.random() < 0.3
        self.history.append(f"({backup.name}, {toll=}, {keys=}, {new_machine=})")
        self.restore(backup, toll, keys, new_machine)

    def settle_one(self):
        self.settle_car(self.dice.choice(self.cars))

    def settle_car(self, car):
        self.set_time(int(self.clock.read_text()) + 2 * 3600)  # past any wait for readers
        self.vehicle("settle", unit=car.unit)

    def live_through(self, seed):
        self.dice, self.history = random.Random(seed), []
        self.cars, self.periods, self.kept = [Car(self.unit, "fleet-1")], ["first"], []
        self.keep_a_backup()
        always = {self.keep_a_backup: 2, self.have_a_bad_day: 3, self.end_recovery: 1}
        driving = {self.join: 2, self.top_up: 7, self.travel: 6, self.announce_next: 1}
        try:
            for _ in range(36):
                self.step({**always, **driving})
            for time in (SETTLEMENT + DAY, DEADLINE + DAY):
                self.set_time(time)
                for _ in range(8):
                    self.step({**always, self.settle_one: 5})
            for car in self.cars:
                self.settle_car(car)
            self.end_recovery()
            owed = {car.account: self.balance(car.account) for car in self.cars}
            self.assertEqual(owed, {car.account: car.spent * PRICE for car in self.cars})
            self.assertEqual(self.rows("case", "list"), [])
            self.back_up()  # which checks the books
        except AssertionError as failure:
            raise AssertionError(f"seed {seed}: {' '.join(self.history)}") from failure


def add_history(number):
    seed = f"{os.environ.get('PAIRGATE_TEST_SEED', '1')}/{number}"
    setattr(Histories, f"test_history_{number}", lambda self: self.live_through(seed))


for each in range(int(os.environ.get("PAIRGATE_TEST_HISTORIES", "3"))):
    add_history(each)
