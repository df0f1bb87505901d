"""Each kind of request to both servers, past its limits."""

import gzip
import http.client
import re
import time

from capped import DAWN, MIB, PATIENCE, TESTS, CappedCase, usage_of
from raw_call import FAILED_PRECONDITION, INVALID_ARGUMENT, OK, RESOURCE_EXHAUSTED, call, field

FULL = 2 * MIB - 100  # empty fields that nearly fill a request
TOO_MANY = "at most 262144 strings"


def methods_in(package):
    for file in sorted((TESTS.parent / "proto" / package.replace(".", "/")).glob("*.proto")):
        text = file.read_text()
        for service in re.findall(r"(?m)^service (\w+)", text):
            yield from (f"{service}/{name}" for name in re.findall(r"(?m)^ *rpc (\w+)", text))


def empties(number, count):
    return field(number, b"") * count


class Requests(CappedCase):
    """Whatever a test sends, the server must stay small, and go on serving."""

    package = None
    peak_mib = 320

    def ask(self, method, request, **options):
        return call(self.target.address, f"{self.package}.{method}", request, **options)

    def assert_reply(self, method, request, saying, code=INVALID_ARGUMENT, **options):
        with self.subTest(method, saying=saying):
            reply = self.ask(method, request, **options)
            self.assertEqual(reply.code, code, reply.message)
            self.assertIn(saying, reply.message + reply.body.decode(errors="replace"))

    def check_every_method(self):
        methods = list(methods_in(self.package))
        self.assertGreater(len(methods), 30)
        groups = b"\xfb\x07" * 30_000  # field 127, opened again and again
        for method in {each.split("/")[0]: each for each in methods}.values():
            # Only its length is sent: curl loses an answer that comes while it is still sending.
            self.assert_reply(method, b"", "4194304", RESOURCE_EXHAUSTED, length=4 * MIB + 1)
        for method in methods:
            if method != "InfoService/GetServerInfo":  # which reads no request
                self.assert_reply(method, groups, "the request is not a")

    def tearDown(self):
        self.passes("pairgate", "info")
        self.passes("pairgate-toll", "status")
        usage = usage_of(self.target.process)
        self.assertLess(usage.peak_mib, self.peak_mib)
        self.assertLess(usage.cpu_seconds, self.cpu_seconds)


class Pairgated(Requests):
    package = "pairgate.v1"

    def setUp(self):
        super().setUp()
        self.target = self.signer
        for purpose in "sign", "token", "ibe":
            self.passes("pairgate", "key", "create", purpose, "--purpose", purpose)

    def test_size_and_nesting(self):
        self.check_every_method()

    def test_lists_are_counted_before_they_are_decoded(self):
        self.peak_mib = 96
        for method, number, limit in [
            ("VerificationService/BatchVerify", 1, 16384),
            ("VerificationService/VerifyStream", 1, 16384),
            ("VerificationService/Aggregate", 1, 16384),
            ("SigningService/BatchSign", 3, 16384),
            ("TokenService/BatchRedeem", 2, 16384),
            ("TokenService/IssueTokens", 4, 4096),
        ]:
            for count in limit + 1, FULL:
                self.assert_reply(method, empties(number, count), f"at most {limit} items")
        self.assertEqual(self.ask("VerificationService/BatchVerify", empties(1, 16384)).code, OK)

    def test_a_compressed_request_is_not_opened(self):
        method, request = f"{self.package}.VerificationService/BatchVerify", empties(1, 1)
        self.assertEqual(call(self.signer.address, method, request).code, OK)
        reply = call(self.signer.address, method, gzip.compress(request), gzipped=True)
        self.assertNotEqual(reply.code, OK)

    def test_an_aggregate(self):
        method, suite = "VerificationService/AggregateVerify", field(1, "g2-aug")
        self.assert_reply(method, suite + empties(2, 65537) + field(3, b""), "keys", OK)
        self.assert_reply(method, suite + empties(2, FULL), TOO_MANY)
        self.assert_reply(
            method,
            suite + empties(2, 1) + empties(4, 65537),
            "messages, and the server's limit is 65536",
            OK,
        )
        shared = empties(2, 65) + field(3, bytes(MIB))
        self.assert_reply(method, suite + shared, "67108864", OK)

    def test_the_fields_of_tokens_and_ibe(self):
        self.assert_reply("TokenService/RestoreTokenKeys", field(1, empties(3, FULL)), TOO_MANY)
        entries = field(1, empties(3, 200_000))
        self.assert_reply("TokenService/RestoreTokenKeys", entries, "list", FAILED_PRECONDITION)
        issue = field(1, "token") + field(2, 1) + field(4, bytes(48))
        self.assert_reply("TokenService/IssueTokens", issue + field(3, bytes(65)), "64 bytes")
        spend = field(2, field(1, bytes(MIB)) + field(2, bytes(range(16))))
        self.assert_reply("TokenService/Redeem", field(1, "token") + spend, "not a token", OK)
        plain = field(1, "ibe") + field(3, "a") + field(4, bytes(4_000_001))
        self.assert_reply("IbeService/Encrypt", plain, "4,000,000 bytes")
        self.assert_reply("IbeService/Extract", field(1, "ibe") + field(3, "a" * 1025), "1,024")

    def test_keys_and_callers(self):
        key, caller = field(1, "k") + field(2, 1), field(1, "c")
        grant = field(1, "sign")
        for method, request, saying in [
            ("KeyService/CreateKey", key + field(4, bytes(MIB)), "64 KiB"),
            ("KeyService/CreateKey", key + field(4, b"a" * 256), "255"),
            ("KeyService/CreateKey", key + field(5, "a" * 65), "64"),
            ("KeyService/CreateKey", field(1, "k" * 129) + field(2, 1), "128"),
            ("CallerService/CreateCaller", caller + empties(2, FULL), "64 KiB"),
            ("CallerService/CreateCaller", field(1, "c" * 65), "1 to 64"),
            ("CallerService/CreateCaller", caller + field(2, grant) * 65, "64 grants"),
            ("CallerService/CreateCaller", caller + field(2, grant + field(2, "k") * 65), "64"),
        ]:
            self.assert_reply(method, request, saying)
        create = "pairgate", "key", "create", "t", "--purpose", "token"
        self.refused("2^40", *create, "--cap", 2**40 + 1, status=3)
        self.refused("ten years", *create, "--window", "3654d", status=3)

    def test_a_count_of_billions_stops_at_the_quota(self):
        self.set_time(int(time.time()))  # the wallet goes by the real clock
        self.passes("pairgate", "key", "create", "few", "--purpose", "token", "--quota", 10)
        token, count = ("pairgate", "token"), ("few", "--wallet", "wallet.db", "--count")
        self.refused("4,294,967,295", *token, "issue", *count, 2**32)
        self.refused("quota", *token, "issue", *count, 2**32 - 1, status=3)
        self.refused("had 0 tokens", *token, "take", *count, 2**32 - 1, status=1)


class Toll(Requests):
    package = "pairgate.toll.v1"

    def setUp(self):
        super().setUp()
        self.target = self.server
        self.announce()

    def test_size_and_nesting(self):
        self.check_every_method()

    def test_lists_are_counted_before_they_are_decoded(self):
        self.peak_mib = 96
        for method, number in [
            ("RegistrationService/IssueTokens", 4),
            ("PaymentService/ReturnTokens", 3),
            ("PaymentService/SurrenderTokens", 3),
            ("VerifyService/Upload", 6),
            ("OperatorService/ImportVehicles", 1),
        ]:
            for count in 4097, FULL:
                self.assert_reply(method, empties(number, count), "at most 4,096")
        self.assert_reply("OperatorService/ImportVehicles", empties(1, 1001), "1 to 1,000 rows")

    def test_lists_within_lists(self):
        upload = field(1, "gate") + field(2, "queue") + field(3, DAWN)
        record = field(1, 1) + field(2, 2) + field(3, DAWN) + field(4, b"")
        for count, saying in (257, "at most 256 broadcasts"), (FULL, TOO_MANY):
            request = upload + field(6, record + empties(5, count))
            self.assert_reply("VerifyService/Upload", request, saying)
        announce = (
            field(1, "june") + field(2, 2) + field(3, "g1-basic") + field(5, DAWN + 40 * 86_400)
        )
        for tariff, saying in [
            (empties(5, FULL), "tariff has at most"),
            (field(5, field(1, "a" * MIB)), "tariff has at most"),
            (empties(5, MIB // 2), TOO_MANY),
        ]:
            self.assert_reply("OperatorService/AnnouncePeriod", announce + field(6, tariff), saying)

    def test_texts_and_counts_on_the_command_line(self):
        unit = self.enrolled_unit()
        for saying, words, status in [
            ("1,000,000", ["vehicle", "register", *unit, "--count", 1_000_001], 2),
            ("2000 bytes", ["payment", "fleet-1", 1, "--reference", 1, "--reason", "a" * 2001], 3),
            ("64 bytes", ["payment", "fleet-1", 1, "--reference", "a" * 65], 3),
            ("10,000", ["simulate", "--vehicles", 10**9], 2),
        ]:
            self.refused(saying, "pairgate-toll", *words, status=status)
        for flag, saying in [
            ("--corpus-size", "to 1000000,"),
            ("--concurrency", "to 100000,"),
            ("--connections", "to 64,"),
        ]:
            self.refused(saying, "pairgate", "load", flag, 10**9)

    def test_the_console(self):
        self.target = self.serve("--console", "127.0.0.1:0")
        address = self.target.process.stdout.readline().decode().strip().split("/")[2]
        for headers, status in [({"X-Long": "a" * 17_000}, 431), ({"Content-Length": 10**12}, 413)]:
            connection = http.client.HTTPConnection(address, timeout=PATIENCE)
            self.addCleanup(connection.close)
            connection.request("POST", "/sign-in", headers=headers)
            self.assertEqual(connection.getresponse().status, status)
