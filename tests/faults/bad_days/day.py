"""One site, and faults one after another, with work before, during and after each."""

import collections
import contextlib
import itertools
import random
import shutil
import time

from cluster import PATIENCE
from postgres import Postgres

from bad_days.driving import DAY, Driving
from bad_days.gatekeeping import Gatekeeping
from bad_days.on_postgres import OnPostgres
from bad_days.on_sqlite import OnSqlite
from bad_days.servers import RefusedError, Site

HARMLESS = ("crash", "new machine", "clock")
DAMAGING = ("lost log", "flipped bit", "cut file")
COPIES_KEPT = 3
# A problem that lasts this long is not one of starting, or of reconnecting.
SETTLING_TIME = 15
UPKEEP_TIME = 1.5  # in which a server reports what another process has done to its database

# `spent` are the tokens that it knows of, and `periods` those whose keys it has.
Copy = collections.namedtuple("Copy", "folder spent periods")


def kinds_of(database):
    return (OnPostgres if database == "postgresql" else OnSqlite).FAULTS + HARMLESS


def lasting_problems(server, is_expected=lambda _problem: False, limit=SETTLING_TIME):
    deadline = time.monotonic() + limit
    while (found := [each for each in server.problems() if not is_expected(each)]) and (
        time.monotonic() < deadline
    ):
        time.sleep(0.1)
    return found


def is_recovery(problem):
    return "recovery end" in problem


class Day:
    def __init__(self, stack, folder, database, history, seed):
        self.history, self.chance = history, random.Random(f"{seed} {database}")
        postgres = None
        if database == "postgresql":
            postgres = stack.enter_context(contextlib.closing(Postgres()))
            stack.callback(shutil.copy, postgres.folder / "log", folder / "postgres.log")
        self.site = Site(stack, folder, postgres)
        self.storage = (OnPostgres if postgres else OnSqlite)(self.site, self.chance)
        self.gatekeeping = Gatekeeping(self.site, history, self.chance)
        self.driving = Driving(self.site, history, self.chance)
        for server in self.site.servers:  # so that no lost log takes the first account or key
            server.stop()
            server.start()
        if postgres:
            self.storage.sql("CHECKPOINT")
        self.kinds, self.copies, self.numbers = kinds_of(database), [], itertools.count(1)
        stack.callback(shutil.rmtree, folder / "copies", ignore_errors=True)

    def run(self, count):
        rounds = (self.chance.sample(self.kinds, len(self.kinds)) for _ in itertools.count())
        for kind in itertools.islice(itertools.chain.from_iterable(rounds), count):
            self.work()
            if not self.copies_with_keys() or self.chance.random() < 0.3:
                self.save()
                self.gatekeeping.work()
            self.strike(kind)
        # The last period runs to its end, so that every bill is final.
        begun = len(self.driving.periods)
        while len(self.driving.periods) == begun:
            self.driving.work()

    def work(self):
        self.gatekeeping.work()
        self.driving.work()

    def copies_with_keys(self):
        return [each for each in self.copies if each.periods == len(self.driving.periods)]

    def save(self):
        folder = self.site.folder / "copies" / str(next(self.numbers))
        folder.mkdir(parents=True)
        self.storage.save(folder)
        self.copies.append(Copy(folder, list(self.gatekeeping.spent), len(self.driving.periods)))
        if len(self.copies) > COPIES_KEPT:
            shutil.rmtree(self.copies.pop(0).folder)

    def strike(self, kind):
        site = self.site
        chosen = self.chance.choice([[site.toll], [site.signer], [site.signer, site.toll]])
        victims = (
            site.servers if kind in HARMLESS else self.storage.victims(kind, [site.gate, *chosen])
        )
        copy = self.chance.choice(
            self.copies_with_keys() if site.signer in victims else self.copies
        )
        was_recovering = self.driving.is_recovering()
        self.history.add("fault", kind=kind, victims=[each.name for each in victims])
        harm = self if kind in HARMLESS else self.storage
        getattr(harm, kind.replace(" ", "_"))(victims, copy.folder)

        self.gatekeeping.try_everything_again()
        if kind in HARMLESS:
            for server in site.servers:
                found = lasting_problems(server, lambda each: was_recovering and is_recovery(each))
                self.history.add("calm", server=server.name, problems=found)
            return
        if kind in DAMAGING:
            self.driving.try_to_work()
        self.mend(victims, copy, may_be_damaged=kind in DAMAGING)
        self.gatekeeping.try_everything_again()

    def crash(self, _victims, _copy):
        self.storage.crash()

    def new_machine(self, victims, _copy):
        """It has the data and the keys, and no marks."""
        for server in victims:
            server.stop()
            shutil.rmtree(server.state / "marks")
            server.start()

    def clock(self, victims, _copy):
        error = self.chance.choice([60 * DAY, 400 * DAY, -30 * DAY])
        for server in victims:
            server.kill()
            server.start(error + (self.site.now - int(time.time()) if server.is_simulated else 0))
        end = time.monotonic() + 2.5  # two rounds of upkeep
        self.gatekeeping.try_everything_again()
        self.driving.try_to_work()
        time.sleep(max(0, end - time.monotonic()))
        for server in victims:
            server.restart()

    def mend(self, victims, copy, may_be_damaged):
        """As the recovery guide says."""
        site, newest = self.site, self.copies[-1]
        known = [] if may_be_damaged else copy.spent
        for server in victims:
            if may_be_damaged and self.needs_restore(server):
                self.history.add("mended", server=server.name, problems=server.problems())
                self.storage.mend(server, newest.folder)
                known = newest.spent if server is site.gate else known

        time.sleep(UPKEEP_TIME)
        known, deadline = list(known), time.monotonic() + PATIENCE
        while not self.is_mended(known):
            if time.monotonic() > deadline:
                raise TimeoutError(f"problems stay: {[each.problems() for each in site.servers]}")
            time.sleep(0.1)
        self.driving.let_the_reader_call()
        # Otherwise the work goes on while the toll recovers.
        if self.chance.random() < 0.3:
            self.driving.recover()

    def needs_restore(self, server):
        if server is self.site.signer or not server.process:  # the signer may have lost keys
            return True
        if server is self.site.gate and any("lost" in each for each in server.problems()):
            return True
        probe = self.site.folder / "copies" / f"probe-{next(self.numbers)}"
        try:
            self.storage.back_up(server, probe)
        except RefusedError:
            return True
        if self.site.postgres and server is self.site.toll:
            time.sleep(2.5)  # it has no backup command, so wait for the check at its start
        return any("damaged" in each or "no answer" in each for each in server.problems())

    def is_mended(self, known):
        site = self.site
        if any("resume" in each or "caller" in each for each in site.gate.problems()):
            self.gatekeeping.try_everything_again()
            self.gatekeeping.accept_the_risk(known)
        if any("resume" in each for each in site.signer.problems()):
            site.signer.rows("token", "resume", "--all", "--yes")
        problems = [each for server in site.servers for each in server.problems()]
        return all(map(is_recovery, problems))
