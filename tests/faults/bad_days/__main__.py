"""Restores, damages and fails over servers that are at work, and checks what they answered."""

import argparse
import contextlib
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from history import History

from bad_days import checker
from bad_days.day import Day

DATABASES = "sqlite", "postgresql"
FAULTS_A_DAY = 25  # then a new site begins, so that small databases keep each fault quick
SIDE_BY_SIDE = 8  # a day mostly waits


def run_day(folder, database, seed, count, day=Day):
    """Returns its events. They stay in the folder, with the logs."""
    folder.mkdir(parents=True)
    with contextlib.ExitStack() as stack:
        history = History(stack.enter_context((folder / "history.jsonl").open("w")))
        try:
            day(stack, folder, database, history, seed).run(count)
        except Exception:
            history.add("surprise", cause=traceback.format_exc())
        return history.events


def main():
    parser = argparse.ArgumentParser(prog="./dev bad-days", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, for the run's files")
    parser.add_argument("faults", type=int, nargs="?", default=1000)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--only", choices=DATABASES)
    given = parser.parse_args()
    totals, failed, days = Counter(), 0, {}
    with ProcessPoolExecutor(SIDE_BY_SIDE) as pool:
        for number, done in enumerate(range(0, given.faults, FAULTS_A_DAY)):
            database, seed = given.only or DATABASES[number % 2], given.seed + number
            folder = given.folder.resolve() / f"{database}-{seed}"
            count = min(FAULTS_A_DAY, given.faults - done)
            days[folder] = pool.submit(run_day, folder, database, seed, count)
        for folder, day in days.items():
            totals += checker.summary(day.result())
            found = checker.violations(day.result())
            failed += bool(found)
            print(f"{folder.name}: {len(found) or 'no'} violations", flush=True)
            for kind, sentence in found[:5]:
                print(f"  {kind}: {sentence}", flush=True)
    for name, count in sorted(totals.items()):
        print(f"{count:>9,}  {name}")
    print(f"FAILED, on {failed} days" if failed else "The history is sound.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
