"""What a good caller keeps beside each misbehaving client, and what the guards cost it."""

import argparse
import contextlib
import itertools
import json
import multiprocessing
import statistics
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "guards"))

import grpc
from api import open_channel
from clients import MISBEHAVIOURS, Bout
from servers import PATIENCE, PROGRAMS, Identity, Server, eventually, run
from signer_target import Signer
from toll_target import Toll, unit_key

LEAST_SHARE, MOST_COST = 0.4, 0.02
BATCH = 1024
ELSEWHERE = ["127.0.0.2"]
DRIVERS_IN_FLIGHT = 16


def load(profile, corpus, seconds):
    """The report on one-key batches. The command checks every verdict."""
    words = ["--batch-sizes", BATCH, "--corpus", corpus, "--warmup", "0s", "--timeout", "60s"]
    words += ["--duration", f"{seconds * 1000:.0f}ms"]
    return json.loads(run("pairgate", "--profile", profile, "--json", "load", *words))


def drive(address, ca, calls, seconds):
    """Calls answered in a second, and calls that failed."""
    answered = failed = 0
    with open_channel(address, Identity(ca)) as channel:
        grpc.channel_ready_future(channel).result(PATIENCE)
        ready = [(channel.unary_unary(path), request) for path, request in calls]
        waiting, start = deque(), time.monotonic()
        for call, request in itertools.cycle(ready):
            waiting.append(call.future(request, PATIENCE))
            if len(waiting) < DRIVERS_IN_FLIGHT:
                continue
            if waiting.popleft().exception():
                failed += 1
            else:
                answered += 1
            if (spent := time.monotonic() - start) > seconds:
                return answered / spent, failed
    raise ValueError("there are no calls to make")


@contextlib.contextmanager
def batches(target, seconds):
    def measure():
        report = load(target.good_profile, target.folder / "corpus", seconds)
        return report["signatures_per_second"], report["calls"]["failed"]

    yield measure


@contextlib.contextmanager
def drivers(target, seconds):
    """In a process of their own, so that they never wait for this interpreter's lock."""
    keys = map(unit_key, target.good_plates)
    calls = [tuple(target.call("PaymentService/GetStatement", unit_key=key)) for key in keys]
    arguments = target.server.address, target.server.admin.ca, calls, seconds
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        yield lambda: pool.apply(drive, arguments)


def beside(target, misbehaviour, known, measure):
    """The good caller's rate and failures, and the cores that the other client used."""
    with Bout(target, known, ELSEWHERE) as bout:
        bout.start(misbehaviour)
        start, cpu = time.monotonic(), time.process_time()
        rate, failed = measure()
        cores = (time.process_time() - cpu) / (time.monotonic() - start)
    eventually(target.is_resting, "the server rests")
    return rate, failed, cores


def sieges(kind, good_caller, unit, options):
    """Prints a table, and returns whether each row met the target."""
    ways = [
        (each, known)
        for each in MISBEHAVIOURS
        for known in [False, True][: 1 + each.takes_credential]
        if options.only in each.name
    ]
    with kind() as target, good_caller(target, options.seconds) as measure:
        measure()
        alone, rows = [], []
        for i, (each, known) in enumerate(ways):
            if i % 8 == 0:
                alone.append(measure()[0])
            target.server.peak_mib()
            found = beside(target, each, known, measure)
            rows.append((each.name, known, *found, target.server.peak_mib()))
        alone.append(measure()[0])
    usual = statistics.median(alone)
    print(f"\n{kind.name} alone: {usual:,.0f} {unit} a second", end=" ")
    print(f"({min(alone):,.0f} to {max(alone):,.0f})\n")
    print("| beside | credential | share kept | failed calls | peak MiB | the client's cores |")
    print("| --- " * 6 + "|")
    for name, known, rate, failed, cores, peak in rows:
        cells = [name, "yes" if known else "no", f"{rate / usual:.0%}", failed]
        print("|", " | ".join(map(str, [*cells, f"{peak:.0f}", f"{cores:.2f}"])), "|", flush=True)
    return all(rate >= LEAST_SHARE * usual and not failed for _, _, rate, failed, *_ in rows)


def cost(options):
    """Of the server's CPU time for a batch. Returns whether it met the target."""
    times = {"this": [], "other": []}
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = {
            name: stack.enter_context(Server(folder / name, "pairgated", programs=programs))
            for name, programs in [("this", PROGRAMS), ("other", options.against)]
        }
        for server in servers.values():
            eventually(server.is_ready, "the server is ready")
            load(server.profile, folder / "corpus", 1)
        for i in range(options.rounds):
            for name in sorted(servers, reverse=i % 2 == 1):
                server = servers[name]
                cpu, before = server.cpu_seconds(), batches_answered(server)
                load(server.profile, folder / "corpus", options.seconds)
                eventually(server.is_resting, "the server rests")
                count = batches_answered(server) - before
                times[name].append((server.cpu_seconds() - cpu) / count)
    more = [this / other - 1 for this, other in zip(*times.values(), strict=True)]
    low, middle, high = statistics.quantiles(more, n=4)
    this, other = (1000 * statistics.median(each) for each in times.values())
    print(f"\nCPU time for a batch of {BATCH:,}: {this:.2f} ms, and {other:.2f} in the other build")
    print(f"The median of {len(more)} rounds is {middle:+.1%} (quartiles {low:+.1%}, {high:+.1%})")
    return middle < MOST_COST


def batches_answered(server):
    """By the server's count, which has those that were in flight at a step's end too."""
    return server.metric("pairgate_requests_total{", 'BatchVerify"', 'outcome="OK"')


def main():
    parser = argparse.ArgumentParser("./dev bench guards", description=__doc__)
    option = parser.add_argument
    option("parts", nargs="*", help="some of pairgated, toll and cost (default: all)")
    option("--against", type=Path, metavar="DIR", help="another build's programs, for the cost")
    option("--seconds", type=float, default=2, help="for each measurement (default: 2)")
    option("--rounds", type=int, default=16, help="of the cost (default: 16)")
    option("--only", default="", metavar="TEXT", help="the clients with this in their names")
    options = parser.parse_args()
    parts = {
        "pairgated": lambda: sieges(Signer, batches, "signatures", options),
        "toll": lambda: sieges(Toll, drivers, "drivers' calls", options),
    }
    if options.against:
        parts["cost"] = lambda: cost(options)
    if not parts.keys() >= set(options.parts):
        parser.error("the parts are pairgated, toll and cost, which needs --against")
    missed = [name for name in options.parts or parts if not parts[name]()]
    print(f"\nThe targets are {LEAST_SHARE:.0%} kept, and a cost under {MOST_COST:.0%}.", end=" ")
    print(f"Missed: {', '.join(missed)}." if missed else "What was measured met them.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
