"""The misbehaving clients. Each does one bounded bout, and fails unless it has done its deed."""

import contextlib
import itertools
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor

import frames
from api import REFLECTION
from frames import END_HEADERS, frame
from link import Link, client_hello, dial
from servers import DESCRIPTORS, MIB, eventually, field
from target import HEALTH, WATCH

GIB = 1024 * MIB
ONE_ADDRESS = ["127.0.0.1"]  # which the good callers have too
MANY_ADDRESSES = [f"127.0.0.{i}" for i in range(1, 17)]

# A flood goes on for as long as it is told to. The others take what they can, and keep it.
Misbehaviour = namedtuple("Misbehaviour", "name act takes_credential is_flood")
MISBEHAVIOURS = []


def misbehaviour(*, takes_credential=True, is_flood=False):
    def register(act):
        name = act.__name__.replace("_", " ")
        MISBEHAVIOURS.append(Misbehaviour(name, act, takes_credential, is_flood))
        return act

    return register


class Bout(contextlib.ExitStack):
    """One client's connections, which stay open until it is closed, and what it saw on them."""

    def __init__(self, target, known, sources):
        super().__init__()
        self.target, self.server, self.known = target, target.server, known
        self.goes_on, self.connections = True, self.enter_context(contextlib.ExitStack())
        self.identity = target.rude if known else target.server.stranger
        self.sources, self.seen = itertools.cycle(sources), Counter()

    def start(self, misbehaviour):
        """Returns once a flood has begun, or another client has all that it can get."""
        acting = self.enter_context(ThreadPoolExecutor(1)).submit(misbehaviour.act, self)
        self.callback(acting.result)
        self.callback(setattr, self, "goes_on", False)
        if misbehaviour.is_flood:
            eventually(lambda: self.seen or acting.done(), "the flood begins")
        else:
            acting.exception()

    def headers(self, path):
        return frames.call_headers(path, self.identity.api_key)

    def dial(self):
        return self.connections.enter_context(dial(self.server, next(self.sources)))

    def link(self, **options):
        link = Link(self.server, self.identity, next(self.sources), **options)
        link.seen = self.seen
        self.connections.callback(link.close)
        return link

    @contextlib.contextmanager
    def until_cut_off(self):
        try:
            yield
        except ConnectionError:
            self.seen["cut off"] += 1

    def require(self, *signs, least=1):
        if sum(self.seen[each] for each in signs) < least:
            raise AssertionError(f"wanted {least} of {signs}, and the client saw {self.seen}")


def message(request):
    return frames.prefix(len(request)) + request


def hold_sockets(bout, count, opening=b""):
    for i in range(count):
        with bout.until_cut_off():
            bout.dial().sendall(opening[: len(opening) // (1 + i % 4)])
            bout.seen["connections"] += 1
    bout.require("connections", "cut off", least=count)
    bout.require("connections", least=count // 2)


@misbehaviour(takes_credential=False)
def more_connections_than_descriptors(bout):
    hold_sockets(bout, DESCRIPTORS + 500)


@misbehaviour(takes_credential=False)
def half_handshakes(bout):
    """A quarter of them send all of their first message, and the others a part of it."""
    hold_sockets(bout, DESCRIPTORS + 500, client_hello(bout.identity))


@misbehaviour(takes_credential=False, is_flood=True)
def handshakes_begun_and_dropped(bout):
    """Each costs the server a signature, and the client nothing."""
    hello = client_hello(bout.identity)
    while bout.goes_on or not bout.seen:
        with bout.until_cut_off(), contextlib.ExitStack() as stack:
            sockets = [
                stack.enter_context(dial(bout.server, next(bout.sources))) for _ in range(32)
            ]
            for each in sockets:
                each.sendall(hello)
            bout.seen["answered"] += sum(each.recv(1) == hello[:1] for each in sockets)
    bout.require("answered")


@misbehaviour()
def silent_connections(bout):
    for _ in range(300):
        with bout.until_cut_off():
            bout.link()
            bout.seen["connections"] += 1
    bout.require("connections", least=300)


def hold_calls(bout, count, path, data, *, at_most=2048, ends=False, answered=False, **options):
    """Opens that many, on as many connections as it takes."""
    headers, seen = bout.headers(path), bout.seen

    def fill(link):
        calls, before = min(link.max_calls, at_most), seen["headers"]
        opening = [link.new_call(headers, data, ends=ends) for _ in range(calls)]
        link.send(b"".join(opening), on_input=link.take)
        seen["calls"] += calls
        link.sync()
        while link.push():
            link.sync()
        if answered:
            link.read_until(
                lambda: (seen["headers"] > before and seen["reply bytes"]) or not link.calls
            )

    enough, too_many = seen["calls"] + count, seen["cut off"] + 1000
    while seen["calls"] < enough and seen["cut off"] < too_many:
        with bout.until_cut_off():
            fill(bout.link(**options))
    bout.require("calls", least=enough)


@misbehaviour()
def calls_held_open(bout):
    """Some never send their request, and the others are health checks that never end."""
    hold_calls(bout, 80_000, bout.target.large_request(bout.known), b"")
    hold_calls(bout, 20_000, bout.target.rpcs[WATCH].path, message(b""), ends=True, answered=True)
    bout.require("reply bytes")


@misbehaviour()
def reflection_streams_held_open(bout):
    hold_calls(bout, 4096, REFLECTION, message(field(7, "")), at_most=256, answered=True)
    bout.require("reply bytes")


@misbehaviour()
def half_sent_messages(bout):
    """More than the server's memory, if it takes them."""
    nearly_all = frames.prefix(4 * MIB) + bytes(4 * MIB - 1)
    hold_calls(bout, 288, bout.target.large_request(bout.known), nearly_all, at_most=9)
    bout.require("request bytes", least=16 * MIB)


@misbehaviour()
def replies_never_read(bout):
    """Twice it asks for more than the server's memory: with a full socket, and with no window."""
    path, request = bout.target.large_reply(bout.known)
    bout.link().ask(path, request)
    bout.require("reply bytes", least=64_000)
    count = 5 * GIB // 4 // bout.seen["reply bytes"]
    headers, share, data = bout.headers(path), count // 16, message(request)
    for _ in range(16):
        with bout.until_cut_off(), contextlib.suppress(TimeoutError):
            link = bout.link()
            opening = [link.new_call(headers, data) for _ in range(min(link.max_calls, share))]
            link.send(b"".join(opening), patience=0.2)
            bout.seen["calls"] += len(opening)
    bout.require("calls", least=count // 2)
    hold_calls(bout, count, path, data, at_most=share, ends=True, answered=True, window=0)


def repeat(bout, deed):
    """On a new connection each time, for as long as the bout goes on, and at least once."""
    while True:
        with bout.until_cut_off(), contextlib.closing(bout.link()) as link:
            deed(link)
        if not bout.goes_on:
            return


@misbehaviour(is_flood=True)
def huge_health_checks(bout):
    size, piece = 700 * MIB, memoryview(bytes(MIB))

    def check(link):
        stream = link.next_stream
        headers = bout.headers(bout.target.rpcs[HEALTH].path)
        link.send(link.new_call(headers, frames.prefix(size), ends=False))
        for sent in range(0, size, MIB):
            if not link.calls:
                break
            link.unsent[stream] = piece, sent + MIB == size
            while link.unsent:
                link.push()
                link.sync()
        link.read_until(lambda: not link.calls)
        if sent > 32 * MIB:
            raise AssertionError(f"the server took {sent // MIB} MiB of one message")

    repeat(bout, check)
    bout.require("RESOURCE_EXHAUSTED")


def keep_calling(bout, calls, in_flight, api_key=None):
    """Sends that many, reads every answer, and starts again."""
    api_key = api_key or bout.identity.api_key
    prepared = [(frames.call_headers(path, api_key), message(request)) for path, request in calls]
    prepared = itertools.cycle(prepared)

    def volleys(link):
        for _ in range(16):
            volley = itertools.islice(prepared, min(in_flight, link.max_calls))
            link.send(b"".join(link.new_call(*each) for each in volley), on_input=link.take)
            while link.calls:
                if not link.push():
                    link.take(link.receive(0.1))
                if bout.seen["headers"] and not bout.goes_on:
                    return

    repeat(bout, volleys)


@misbehaviour(is_flood=True)
def a_million_empty_fields(bout):
    keep_calling(bout, bout.target.empty_fields(bout.known), 12)
    bout.require("request bytes", least=MIB)
    bout.require("OK", "INVALID_ARGUMENT", "RESOURCE_EXHAUSTED")


@misbehaviour(takes_credential=False, is_flood=True)
def wrong_keys_and_codes(bout):
    calls, api_key = bout.target.wrong_secrets()
    keep_calling(bout, calls, 1024, api_key)
    bout.require("UNAUTHENTICATED", "RESOURCE_EXHAUSTED")
    if bout.seen["OK"]:
        raise AssertionError("a wrong secret was taken")


@misbehaviour(is_flood=True)
def costly_requests_and_leaving(bout):
    """It stays until the server has spent half a second on them, or has begun to answer."""
    target, seen = bout.target, bout.seen
    calls = [(bout.headers(path), message(each)) for path, each in target.costly(bout.known)]

    def visit(link):
        before = seen["reply bytes"]
        link.send(b"".join(link.new_call(*each) for each in calls * 8), on_input=link.take)
        while link.unsent and seen["reply bytes"] == before:
            link.push()
            link.sync()
        enough = target.cpu_seconds() + 0.5
        while link.calls and seen["reply bytes"] == before and target.cpu_seconds() < enough:
            link.take(link.receive(0.05))
        seen["left"] += len(link.calls)

    repeat(bout, visit)
    # A unit may have to wait for its budget.
    eventually(lambda: seen["left"] or repeat(bout, visit), "it has left a request behind")


def barrage(bout, volley, count):
    """`volley(n)` is the frames of n deeds. A few must be taken in good part, as they are legal."""
    mark = b"the last"
    ping, echo = (frame(frames.PING, flags, 0, mark) for flags in [0, frames.ACK])

    def fire(link, data):
        tail = b""

        def skim(received):
            nonlocal tail
            tail = tail if echo in tail else tail[-len(echo) :] + received

        link.send(data, on_input=skim)
        while echo not in tail:
            if not (received := link.receive()):
                raise TimeoutError("the server neither answers nor hangs up")
            skim(received)
        bout.seen["taken"] += 1

    with contextlib.closing(bout.link()) as link:
        fire(link, volley(1) + ping)
    data = volley(count) + ping
    repeat(bout, lambda link: fire(link, data))
    bout.require("taken", "cut off", least=2)


@misbehaviour(is_flood=True)
def calls_reset_at_once(bout):
    path, request = bout.target.large_reply(bout.known)
    headers = bout.headers(path)

    def volley(count):
        return b"".join(
            frame(frames.HEADERS, END_HEADERS, stream, headers)
            + frame(frames.DATA, frames.END_STREAM, stream, message(request))
            + frame(frames.RESET, 0, stream, frames.CANCEL)
            for stream in range(1, 2 * count, 2)
        )

    barrage(bout, volley, frames.FIRST_WINDOW // len(message(request)))


@misbehaviour(is_flood=True)
def pings(bout):
    barrage(bout, lambda count: frame(frames.PING, payload=bytes(8)) * count, 100_000)


@misbehaviour(is_flood=True)
def settings(bout):
    window = frames.setting(frames.INITIAL_WINDOW, frames.FIRST_WINDOW)
    barrage(bout, lambda count: frame(frames.SETTINGS, payload=window * 16) * count, 20_000)


@misbehaviour(is_flood=True)
def large_headers(bout):
    """Some are long, and in the others each byte stands for a header of 3,000."""
    start = bout.headers(bout.target.rpcs[HEALTH].path)
    padding = frames.header("padding", "p" * 3000, remembered=True)
    blocks = [padding, padding + frames.NEWEST_HEADER * 15_000, padding * 20, padding * 300]

    def volley(count):
        chosen = itertools.islice(itertools.cycle(blocks), count)
        return b"".join(frames.header_frames(2 * i + 1, start + x) for i, x in enumerate(chosen))

    barrage(bout, volley, 16)
