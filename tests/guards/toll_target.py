"""The toll, with a period that is overdue, one that is being settled and one that runs."""

import contextlib
import hashlib
import itertools
import math
import time

from api import Client, rpcs_of
from servers import Identity, Server, eventually, field
from target import HEALTH, PAGE, Target, empty_lists, expect

DAY = 86_400
OVERDUE, SETTLING, RUNNING = 1, 2, 3
OPERATOR, READER = 1, 2
MOST_TOKENS = 4096
CENTRE = {"latitude_e7": 525_000_000, "longitude_e7": 134_000_000}
TOKEN_DST = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
HASH_G1 = 9


def sha256(data):
    return hashlib.sha256(data).digest()


def tagged_hash(tag, *fields):
    parts = [f"pairgate toll 1 {tag}".encode(), *fields]
    return sha256(b"".join(len(each).to_bytes(4, "big") + each for each in parts))


def tariff(corners=4, classes=1, price=4):
    """One round zone. With 74,000 corners it nearly fills the 1 MiB that a tariff may have."""
    turns = [2 * math.pi * i / corners for i in range(corners)]
    outline = [
        {
            "latitude_e7": CENTRE["latitude_e7"] + int(1e6 * math.sin(turn)),
            "longitude_e7": CENTRE["longitude_e7"] + int(2e6 * math.cos(turn)),
        }
        for turn in turns
    ]
    allowances = {"upload_seconds": DAY, "settlement_seconds": 7 * DAY, "appeal_seconds": 30 * DAY}
    allowances |= {"suspicions": 3, "suspicion_seconds": 30 * DAY, "clock_seconds": 10}
    allowances |= {"reach_metres": 300, "margin_metres": 50, "top_speed_kmh": 300}
    names = ["car", *(f"class-{i}" for i in range(1, classes))]
    return {
        "currency": "EUR",
        "decimals": 2,
        "time_zone": "Europe/Berlin",
        "classes": [{"name": name, "price": price} for name in names],
        "zones": [{"name": "city", "outline": outline, "tokens": 1}],
        "fines": {"no_token": 6000, "false_return": 500},
        "allowances": allowances,
        "heard_share": 0.1,
    }


def widest_tariff(**terms):
    return tariff(74_000, **terms)


def import_vehicles(operator, plates, account="fleet"):
    """Their enrolment codes."""
    terms = {"account": account, "vehicle_class": "car", "credit_limit": 10**12}
    codes = []
    for at in range(0, len(plates), 1000):
        rows = [{"plate": plate, **terms} for plate in plates[at : at + 1000]]
        results = operator("OperatorService/ImportVehicles", rows=rows).results
        expect({each.error for each in results}, {""}, "the import's errors")
        codes += [each.vehicle.code for each in results]
    return codes


def unit_key(plate):
    return sha256(plate.encode())


class Toll(Target):
    """The rude driver's vehicle is RUDE, and the good drivers' are `good_plates`."""

    name = "toll"
    good_plates = tuple(f"GOOD{i}" for i in range(128))

    def open(self):
        self.today = int(time.time()) // DAY * DAY
        self.next_plates = itertools.cycle(self.good_plates)
        self.make_history()
        self.started(Server(self.folder / "keys", "pairgated"))
        link = ["--pairgated-profile", self.server.profile]
        self.started(Server(self.folder / "toll", "pairgate-toll", "serve", *link))
        ca = self.server.admin.ca
        self.rude, self.reader = (Identity(ca, api_key=word * 8) for word in ["rude-", "gate-"])
        with self.client(self.server.admin) as admin:
            for name, role, who in ("rude", OPERATOR, self.rude), ("gate", READER, self.reader):
                digest = sha256(who.api_key.encode())
                admin("OperatorService/PutCaller", name=name, role=role, api_key_digest=digest)

    def make_history(self):
        """Only a server without TLS can be given a clock."""
        clock = self.folder / "clock"
        clock.write_text(str(self.today - 30 * DAY))
        trial = ["--insecure", "--clock-file", clock]
        with contextlib.ExitStack() as stack:
            signer = stack.enter_context(Server(self.folder / "keys", "pairgated", *trial))
            link = ["--pairgated", signer.address]
            toll = Server(self.folder / "toll", "pairgate-toll", "serve", *link, *trial)
            stack.enter_context(toll)
            eventually(toll.is_ready, "the toll is ready")
            client = stack.enter_context(Client(toll.address, None, rpcs_of(toll)))
            for name, days, terms in [
                ("overdue", -20, tariff()),
                ("settling", -3, widest_tariff()),
                ("running", 10, widest_tariff()),
            ]:
                end = self.today + days * DAY
                client("OperatorService/AnnouncePeriod", name=name, end_time=end, tariff=terms)
            self.units = {}
            for account, plates in ("good", self.good_plates), ("rude", ["RUDE", "LOST"]):
                for plate, code in zip(
                    plates, import_vehicles(client, plates, account), strict=True
                ):
                    enrolled = client(
                        "RegistrationService/Enrol", code=code, unit_key=unit_key(plate)
                    )
                    self.units[plate] = enrolled.unit
            with Client(signer.address, None, rpcs_of(signer)) as hasher:
                self.issue(client, hasher, "RUDE", OVERDUE, 1)
                self.returns = self.issue(client, hasher, "RUDE", SETTLING, MOST_TOKENS)
                self.held = self.issue(client, hasher, "LOST", RUNNING, MOST_TOKENS)
            for each in toll, signer:
                each.process.terminate()
                each.process.wait()

    def issue(self, client, hasher, plate, period, count):
        """Genuine tokens, in the order of their messages. Their blinding factor is zero."""
        tokens = [Token(self.units[plate].vehicle_id, i) for i in range(count)]
        tokens.sort(key=lambda each: each.message)
        task = {"curve": "bls12-381", "operation": HASH_G1, "dst": TOKEN_DST}
        points = []
        for at in range(0, count, 2048):
            tasks = [{**task, "input": each.message} for each in tokens[at : at + 2048]]
            points += [each.output for each in hasher("GroupService/Compute", tasks=tasks).results]
        request = {"unit_key": unit_key(plate), "period": period, "blinded_messages": points}
        signatures = client("RegistrationService/IssueTokens", **request).blind_signatures
        for token, signature in zip(tokens, signatures, strict=True):
            token.signature = signature
        return tokens

    @contextlib.contextmanager
    def good_callers(self):
        plate = next(self.next_plates)  # so that the toll has to find a newcomer in its books

        def driver():
            found = unit("RegistrationService/GetUnit", unit_key=unit_key(plate))
            expect(found.unit.vehicle_id, self.units[plate].vehicle_id, "the unit")
            shown = unit("PaymentService/GetStatement", unit_key=unit_key(plate)).statement
            expect(shown.account.name, "good", "the statement's account")

        def operator():
            vehicles = admin("OperatorService/ListVehicles", account="good", **PAGE).vehicles
            expect(tuple(each.plate for each in vehicles), self.good_plates, "the vehicles")

        with self.client(self.server.stranger) as unit, self.client(self.server.admin) as admin:
            yield [driver, operator]

    def large_reply(self, known):
        if known:
            return self.call("OperatorService/GetPeriod", period=RUNNING)
        return self.call("ScheduleService/GetSchedule", start=1)

    def large_request(self, known):
        name = "OperatorService/ImportVehicles" if known else "ScheduleService/RestoreSchedule"
        return self.rpcs[name].path

    def empty_fields(self, known):
        if known:
            tariffs = [field(6, zones) for zones in empty_lists(5)]
            rows = [field(1, row) for row in empty_lists(15)]
            requests = {"OperatorService/AnnouncePeriod": tariffs}
            return self.encoded(requests | {"OperatorService/ImportVehicles": rows})
        requests = dict.fromkeys([HEALTH, "RegistrationService/GetUnit"], empty_lists(15))
        receipts = field(5, field(1, field(15, b"") * 65_000)) * 32  # each is decoded by itself
        return self.encoded(requests | {"RegistrationService/PresentReceipts": [receipts]})

    def costly(self, known):
        if known:
            rows = vehicle_rows("TRIAL")
            return [self.call("OperatorService/ImportVehicles", rows=rows, dry_run=True)]
        return [self.call("PaymentService/SurrenderTokens", **self.largest_surrender())]

    def largest_surrender(self):
        return {
            "unit_key": unit_key("LOST"),
            "period": RUNNING,
            "tokens": with_forgeries(self.held),
        }

    def wrong_secrets(self):
        calls = []
        for i in range(64):
            key = unit_key(f"NOBODY{i}")
            calls.append(self.call("PaymentService/GetStatement", unit_key=key))
            calls.append(self.call("RegistrationService/Enrol", code=key.hex()[:20], unit_key=key))
        return calls, None


def with_forgeries(tokens):
    """Every other one has its neighbour's signature, so that the batch has to be taken apart."""
    returned = [each.returned() for each in tokens]
    for forged, genuine in zip(returned[::2], returned[1::2], strict=True):
        forged["signature"] = genuine["signature"]
    return returned


def vehicle_rows(start):
    """As many as one request takes, each with an account of its own."""
    terms = {"vehicle_class": "car", "credit_limit": 1, "holder": "h" * 200}
    return [{"plate": f"{start}{i}", "account": f"{start}{i:050}", **terms} for i in range(1000)]


class Token:
    """Its one-time secret key is 1, so that it signs with no arithmetic on the curve."""

    X = 0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296  # of P-256's generator
    ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
    KEY = b"\3" + X.to_bytes(32, "big")

    def __init__(self, vehicle_id, number):
        self.r = self.s = sha256(vehicle_id + number.to_bytes(4, "big"))
        self.a, self.b = tagged_hash("a", self.r, self.KEY), tagged_hash("b", vehicle_id, self.s)
        self.message, self.signature = tagged_hash("message", self.a, self.b), None

    def returned(self):
        return {"a": self.a, "s": self.s, "signature": self.signature}

    def broadcast(self, now):
        numbers = [(RUNNING, 4), (0, 1), (now - now % 60, 5), (now, 5)]
        numbers += [(degrees, 4) for degrees in CENTRE.values()]
        body = b"PGB\1" + b"".join(value.to_bytes(size, "big") for value, size in numbers)
        body += self.r + self.KEY
        body += b"".join(len(each).to_bytes(2, "big") + each for each in [self.b, self.signature])
        s = (int.from_bytes(tagged_hash("broadcast", body), "big") + self.X) % self.ORDER
        return body + self.KEY[1:] + s.to_bytes(32, "big")
