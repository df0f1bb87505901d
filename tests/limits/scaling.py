"""scaling.py [PART...]: CPU time and peak memory at a usual size and at ten times that.

Each size gets new servers. It prints the table in docs/reference/limits.md, and judges nothing.
"""

import itertools
import json
import sys
from concurrent.futures import ThreadPoolExecutor

from capped import DAWN, MIB, PROGRAMS, CappedCase, usage_of
from inputs import tariff_of, trip_of
from raw_call import OK, call, field

USUAL = {
    "rows": 10_000,
    "batches": 1600,
    "wallets": 5000,
    "ciphertexts": 20,
    "keys": 1000,
    "token_lists": 100,
    "callers": 100,
    "imports": 10_000,
    "units": 2400,
    "trips": 3600,
    "tariffs": 7000,
    "uploads": 400,
    "repeats": 60,
}
BRIEF_LOAD = "--batch-sizes", 1, "--concurrency", 1, "--duration", "100ms", "--warmup", "0s"


class Bench(CappedCase):
    cpu_seconds = 300

    def note(self, what, who, cpu_seconds, peak_mib):
        self.figures[what, who] = f"{cpu_seconds:.2f} s, {peak_mib:.0f} MiB"

    def serving(self, what, server, action):
        before = usage_of(server.process)
        result = action()
        after = usage_of(server.process)
        self.note(what, "server", after.cpu_seconds - before.cpu_seconds, after.peak_mib)
        return result

    def timed(self, what, *words, server=None, **options):
        def run():
            result = self.passes(*words, mib=1024, **options)
            self.note(what, "command", *result.usage)
            return result.out

        return self.serving(what, server, run) if server else run()

    def ask(self, server, method, request):
        reply = call(server.address, f"pairgate.{method}", request)
        self.assertEqual(reply.code, OK, reply.message)
        return reply.body

    def restart(self, what):
        self.signer.kill()
        self.signer.start()
        self.note(what, "server", *usage_of(self.signer.process))

    def sdk(self):
        sys.path.append(str(PROGRAMS.parent / "python"))
        import pairgate

        return pairgate.Client(self.signer.address, insecure=True)

    def rows_part(self, size):
        key = self.sdk().create_key("notary", "sign").public_key.hex()
        messages = self.file("message\n" + "".join(f"{row:064x}\n" for row in range(size)))
        sign = "pairgate", "--json", "sign", "notary", "--messages", messages
        signed = self.timed("`sign`, {} rows", *sign, server=self.signer)
        rows = self.file(signed.replace(b'"key_name":"notary"', f'"public_key":"{key}"'.encode()))
        rows.write_bytes(rows.read_bytes().replace(b'"key_version":1', b'"suite":"g1-basic"'))
        self.timed("`verify`, {} rows", "pairgate", "verify", rows, server=self.signer)
        self.timed("`verify --local`, {} rows", "pairgate", "verify", rows, "--local")

    def batches_part(self, size):
        corpus = "--corpus", "corpus", "--corpus-size", size, "--shape", "distinct"
        self.passes("pairgate", "load", *corpus, "--suite", "g2-pop", *BRIEF_LOAD, mib=256)
        rows = map(json.loads, (self.folder / "corpus").read_text().splitlines())
        names = "public_key", "message", "signature"
        items = [[bytes.fromhex(row[name]) for name in names] for row in rows]
        suite = field(1, "g2-pop")
        batch = b"".join(
            field(1, suite + field(2, key) + field(3, message) + field(4, signature))
            for key, message, signature in items
        )
        # Its signature is one signer's. To find that wrong is all the work of finding one right.
        aggregate = suite + field(5, items[0][2])
        aggregate += b"".join(field(2, key) + field(4, message) for key, message, _ in items)
        for method, request in ("BatchVerify", batch), ("AggregateVerify", aggregate):
            self.signer.kill()
            self.signer.start()
            arguments = self.signer, f"v1.VerificationService/{method}", request
            self.serving(f"`{method}`, {{}} keys", self.signer, lambda a=arguments: self.ask(*a))

    def wallets_part(self, size):
        self.signer = self.daemon("pairgated", "--data", self.folder / "today", "--insecure")
        self.to_signer[1] = self.signer.address
        self.sdk().create_key("t", "token")
        token, wallet = ("pairgate", "token"), ("--wallet", "wallet")
        self.timed("`token issue`, {} tokens", *token, "issue", "t", "--count", size, *wallet)
        seed = self.file(self.passes(*token, "seed", *wallet).out)
        self.timed("`token restore`, {}", *token, "restore", "--seed-file", seed, "--wallet", "new")
        taken = self.timed("`token take`, {}", *token, "take", "t", "--count", size, *wallet)
        self.timed(
            "`token redeem`, {}", *token, "redeem", "t", self.file(taken), server=self.signer
        )

    def ciphertexts_part(self, size):
        self.sdk().create_key("mail", "ibe")
        plain = itertools.repeat(bytes(MIB), size)
        encrypt = "ibe", "encrypt", "-", "--key", "mail", "--identity", "a", "--out", "sealed"
        self.timed("`ibe encrypt`, {} MiB", "pairgate", *encrypt, stdin=plain)
        self.timed("`ibe decrypt`, {} MiB", "pairgate", "ibe", "decrypt", "sealed", "-o", "plain")

    def make_keys(self, what, purpose, size):
        client = self.sdk()
        self.serving(what, self.signer, lambda: [client.create_key(f"k{n}", purpose) for n in size])

    def keys_part(self, size):
        self.make_keys("creating {} keys", "sign", range(size))
        self.restart("a start with {} keys")

    def token_lists_part(self, size):
        self.make_keys("listing {} token keys, one by one", "token", range(size))
        self.timed("`token keys`, {} entries", "pairgate", "token", "keys")

    def callers_part(self, size):
        grant = field(2, field(1, "tokens.issue") + field(2, "tickets"))
        requests = (field(1, f"caller-{number}") + grant for number in range(size))
        create = self.signer, "v1.CallerService/CreateCaller"
        self.serving(
            "creating {} callers", self.signer, lambda: [self.ask(*create, r) for r in requests]
        )

    def imports_part(self, size):
        self.announce()
        rows = (f"B{n * 7919 % 10**7},account-{n // 2},car,500\n" for n in range(size))
        sheet = self.file("plate,account,class,credit_limit\n" + "".join(rows))
        words = "pairgate-toll", "vehicles", "import", sheet
        self.timed("`vehicles import --dry-run`, {} rows", *words, "--dry-run", server=self.server)
        self.timed("`vehicles import`, {} rows", *words, "--codes", "codes", server=self.server)

    def units_part(self, size):
        self.announce()
        vehicle, unit = ("pairgate-toll", "vehicle"), self.enrolled_unit()
        register = *vehicle, "register", *unit, "--count", size
        self.timed("`vehicle register`, {} tokens", *register, server=self.server)
        self.set_time(DAWN + 17 * 86_400)
        self.timed("`vehicle settle`, {} tokens", *vehicle, "settle", *unit, server=self.server)

    def driver(self, tokens):
        unit = self.enrolled_unit(f"B {next(self.numbers)}")
        self.cli("vehicle", "register", *unit, "--count", tokens)
        return "pairgate-toll", "vehicle", "drive", "--at-once", *unit, *self.radio()

    def trips_part(self, size):
        self.announce()
        self.timed("`vehicle drive`, {} fixes", *self.driver(2400), self.file(trip_of(size)))
        dense = self.file(trip_of(size, in_a_second=size // 360))
        self.timed("the same {} in six minutes", *self.driver(100), dense)

    def tariffs_part(self, size):
        tariff = self.file(tariff_of(size // 100, 100))
        self.timed("`tariff check`, {} corners", "pairgate-toll", "tariff", "check", tariff)
        self.announce(tariff=tariff)
        trip = self.file(trip_of(3600, start=(52, 13)))
        self.timed("an hour's drive among {} corners", *self.driver(100), trip)

    def upload(self, what, fixes):
        """A record for each fix, in the ring, where an interval costs one token."""
        trip = "time,lat,lon\n" + "".join(
            f"{time},52.45,{13.3 + n % 99 / 1e7}\n" for n, time in fixes
        )
        drive = self.driver(len(fixes))
        heard = {}
        with ThreadPoolExecutor() as pool:
            driving = pool.submit(self.passes, *drive, self.file(trip))
            while len(heard) < len(fixes):
                heard[self.ear.recv(2048)] = None
            driving.result()
        now = fixes[-1][1]
        self.set_time(now)
        position = field(4, field(1, 2 * 524_500_000) + field(2, 2 * 133_000_000))  # zigzag
        request = field(1, "gate") + field(2, what[:32]) + field(3, now)
        for (number, time), datagram in zip(fixes, heard, strict=True):
            record = field(1, number + 1) + field(2, 2) + field(3, time) + position
            request += field(6, record + field(5, datagram))
        arguments = self.server, "toll.v1.VerifyService/Upload", request
        body = self.serving(what, self.server, lambda: self.ask(*arguments))
        self.assertEqual(body.count(field(1, field(1, b"\1"))), len(fixes), "all are accepted")

    def uploads_part(self, size):
        self.announce()
        self.upload("`Upload`, {} tokens", [(n, DAWN + 60 * n) for n in range(size)])

    def repeats_part(self, size):
        self.announce()
        fixes = [(n, DAWN + 60 + 60 * n // size) for n in range(size)]
        self.upload("`Upload`, {} broadcasts of one token", fixes)


def measure(part, size):
    bench = Bench()
    bench.figures = {}
    try:
        bench.setUp()
        getattr(bench, f"{part}_part")(size)
    finally:
        bench.doCleanups()
    return bench.figures


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(USUAL):
        sys.exit(f"{__doc__}\nThe parts are: {' '.join(USUAL)}")
    print("| work | in the | at that size | at ten times |\n| --- | --- | --- | --- |")
    for part in sys.argv[1:] or USUAL:
        usual, tenfold = measure(part, USUAL[part]), measure(part, 10 * USUAL[part])
        for (what, who), figure in usual.items():
            label = what.format(f"{USUAL[part]:,}")
            print(f"| {label} | {who} | {figure} | {tenfold[what, who]} |", flush=True)
