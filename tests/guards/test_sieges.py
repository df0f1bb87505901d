"""Each misbehaving client in turn, and each RPC's costliest request, beside good callers.

With SHOW set in the environment, it prints what each client saw and what the server used. ONLY
chooses clients by a part of their name.
"""

import contextlib
import os
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import costliest_signer
import costliest_toll
import grpc
from clients import MANY_ADDRESSES, MISBEHAVIOURS, ONE_ADDRESS, Bout
from servers import MIB, eventually
from signer_target import Signer
from target import HEALTH, REFLECT, WATCH, expect
from toll_target import Toll

FLOOD_SECONDS = 0.4
MEMORY_MIB = 768  # the default of limits.memory_mib
# Many times what one slice of work takes, and a small part of what the requests would.
CPU_SECONDS_AFTER_LEAVING = 2


def show(*words):
    if os.environ.get("SHOW"):
        print(*words, flush=True)


class GoodCallers(contextlib.ExitStack):
    """They call until this is closed, which raises the first failure or wrong answer."""

    def __init__(self, target):
        super().__init__()
        self.callers = self.enter_context(target.good_callers())
        self.rounds, self.stopping = 0, threading.Event()
        self.call_round()
        self.calling = self.enter_context(ThreadPoolExecutor(1)).submit(self.keep_calling)
        self.callback(self.calling.result)
        self.callback(self.stopping.set)

    def call_round(self):
        for caller in self.callers:
            caller()
        self.rounds += 1

    def keep_calling(self):
        while not self.stopping.wait(0.05):
            self.call_round()

    def see_a_whole_round(self):
        wanted = self.rounds + 2
        eventually(lambda: self.rounds >= wanted or self.calling.done(), "good callers are served")


def checked_peak(server):
    if (peak := server.peak_mib()) > MEMORY_MIB:
        raise AssertionError(f"the server took {peak:.0f} MiB")
    return peak


def check_newcomers(target):
    target.check_health()
    with target.good_callers() as callers:
        for caller in callers:
            caller()


def check_work_stops(target):
    most = target.cpu_seconds() + CPU_SECONDS_AFTER_LEAVING
    eventually(lambda: target.is_resting() or target.cpu_seconds() > most, "the server rests")
    if target.cpu_seconds() > most:
        raise AssertionError("the server goes on working for a client that has left")


class Asker:
    """Sends an RPC's costliest request beside good callers. A refusal is a failure."""

    def __init__(self, target):
        self.target, self.asked = target, set()

    def __call__(self, name, /, **fields):
        return self.as_caller(self.target.rude, name, **fields)

    def as_stranger(self, name, /, **fields):
        return self.as_caller(self.target.server.stranger, name, **fields)

    def as_caller(self, identity, name, /, **fields):
        with self.asking(name), self.target.client(identity) as client:
            return next(client.start(name, self.target.rpcs[name].encode(**fields)))

    def and_leave(self, name, fields, sample, check=lambda _response: None):
        """For a request that can take minutes. `sample` is a small one of the same kind."""
        target, server, rpc = self.target, self.target.server, self.target.rpcs[name]

        def admitted():
            return server.metric("pairgate_caller_items_total{", '"rude"')

        def wait_until(holds, what):
            eventually(lambda: holds() or call.done(), what)

        with self.asking(name), ThreadPoolExecutor(1) as pool, target.client(target.rude) as client:
            check(next(client.start(name, rpc.encode(**sample))))
            request, before = rpc.encode(**fields), admitted()
            call = pool.submit(next, client.start(name, request))
            wait_until(lambda: admitted() > before, "it is admitted")
            enough = server.cpu_seconds() + 0.5
            wait_until(lambda: server.cpu_seconds() > enough, "the server works on it")
            check_newcomers(target)
            if call.done():
                check(call.result())
        check_work_stops(target)

    @contextlib.contextmanager
    def asking(self, name):
        server, self.asked = self.target.server, self.asked | {name}
        start, cpu = time.monotonic(), server.cpu_seconds()
        with GoodCallers(self.target):
            yield
        used = f"{time.monotonic() - start:.1f} s, {server.cpu_seconds() - cpu:.1f} s of CPU"
        show(f"{name}: {used}, {checked_peak(server):.0f} MiB")


def standard_services(target, ask, _client):
    for name in HEALTH, WATCH:
        expect(ask.as_stranger(name).status, 1, "health")
    service = next(iter(target.rpcs.values())).path.split("/")[1]
    for version in "v1", "v1alpha":
        name = REFLECT.format(version)
        reply = ask.as_stranger(name, file_containing_symbol=service)
        expect(reply.WhichOneof("message_response"), "file_descriptor_response", "the reply")


class Sieges:
    def setUp(self):
        self.target = self.kind()
        self.addCleanup(self.target.close)

    def besiege(self, misbehaviour, known, sources):
        target, start = self.target, time.monotonic()
        bout = Bout(target, known, sources)
        with GoodCallers(target) as good, bout:
            bout.start(misbehaviour)
            if misbehaviour.is_flood:
                time.sleep(FLOOD_SECONDS)
            check_newcomers(target)
            good.see_a_whole_round()
        check_work_stops(target)
        target.check_health()
        used = f"{time.monotonic() - start:.1f} s, {checked_peak(target.server):.0f} MiB"
        show(f"{misbehaviour.name}, {known=}, {len(sources)}: {used}, {dict(bout.seen)}")

    def test_misbehaving_clients(self):
        chosen = [each for each in MISBEHAVIOURS if os.environ.get("ONLY", "") in each.name]
        for each in chosen:
            ways = [(False, ONE_ADDRESS), (False, MANY_ADDRESSES)]
            ways += [(True, MANY_ADDRESSES[:2])] if each.takes_credential else []
            for known, sources in ways:
                with self.subTest(each.name, known=known, addresses=len(sources)):
                    self.besiege(each, known, sources)
                self.assertIsNone(self.target.server.process.poll(), f"it died of {each.name}")

    def test_the_costliest_request_of_every_rpc(self):
        ask = Asker(self.target)
        with self.target.client(self.target.rude) as client:
            for script in [*self.scripts, standard_services]:
                with self.subTest(script.__name__):
                    script(self.target, ask, client)
            with self.assertRaisesRegex(grpc.RpcError, "larger than max"):
                next(client.start(HEALTH, bytes(4 * MIB + 1)))
        check_newcomers(self.target)
        self.assertEqual(ask.asked, set(self.target.rpcs), "each RPC needs its costliest request")


class Pairgated(Sieges, unittest.TestCase):
    kind, scripts = Signer, costliest_signer.SCRIPTS


class TheToll(Sieges, unittest.TestCase):
    kind, scripts = Toll, costliest_toll.SCRIPTS
