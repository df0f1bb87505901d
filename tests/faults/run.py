"""Runs clients against replicas under faults, and checks what happened.

See docs/internals/faults.md.
"""

import argparse
import contextlib
import json
import shutil
import sys
import time
from pathlib import Path

import checker
from cluster import PATIENCE, Cluster
from history import History
from mischief import Mischief
from postgres import Postgres
from spending import Spending
from state import final_state
from tolling import Tolling
from workload import Workload


def storm(seconds, seed):
    """Faults for this long, and on a slow machine until enough has happened."""

    def strike(work):
        end = time.monotonic() + seconds
        mischief = Mischief(work.cluster, work.history, seed, end)
        while not work.has_failed and (left := end - time.monotonic()) > -2 * PATIENCE:
            if left <= 0 and not checker.lacking(list(work.history.events)):
                return
            mischief.strike()

    return strike


def run(folder, seed, disturb):
    """Leaves history.jsonl, state.json and the logs in the folder."""
    with contextlib.ExitStack() as stack:
        postgres = stack.enter_context(contextlib.closing(Postgres()))
        stack.callback(shutil.copy, postgres.folder / "log", folder / "postgres.log")
        cluster = Cluster(stack, folder, postgres)
        history = History(stack.enter_context((folder / "history.jsonl").open("w")))
        work = Workload(cluster, history, seed)
        stack.callback(work.ending.set)
        spending, tolling = Spending(work), Tolling(work)
        tolling.prepare()
        spending.start()
        tolling.start()

        disturb(work)
        history.add("calm")
        cluster.wait_until_ready()
        work.finish()
        spending.replay_all()
        (folder / "state.json").write_text(json.dumps(final_state(cluster), indent=1))


def main():
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, for the run's files")
    parser.add_argument("seconds", type=int, nargs="?", default=60)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    given = parser.parse_args()
    given.folder.mkdir(parents=True)
    print(f"Faults for at least {given.seconds} seconds, from the seed {given.seed}", flush=True)
    run(given.folder.resolve(), given.seed, storm(given.seconds, given.seed))
    return checker.report(given.folder)


if __name__ == "__main__":
    sys.exit(main())
