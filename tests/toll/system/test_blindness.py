"""Nothing that a vehicle sends or gets at registration reappears on the road or at settlement.

The real commands go through a whole period, and the vehicle reaches the reader over UDP.
"""

from reader.roadside import CENTRE, END, ReaderCase, endpoint, eventually
from tap import Tap, strings
from toll_site import DAY

PLATE = "B-TL 1"
TOKENS = 12
WINDOW = 12  # bytes; a value that returns with its flags or its length changed is still found


def reappearing(values, traffic):
    windows = {part[at : at + WINDOW] for part in traffic for at in range(len(part))}
    return [
        value
        for value in values
        if any(value[at : at + WINDOW] in windows for at in range(len(value) - WINDOW + 1))
    ]


class Blindness(ReaderCase):
    def run_period(self, suite, signature_bytes):
        tap = Tap(endpoint(self.server.address))
        self.addCleanup(tap.close)
        unit = self.folder / "car.unit"

        def vehicle(*words, **options):
            flags = ["--unit", unit, "--clock-file", self.clock]
            return self.rows("vehicle", *words, *flags, via=tap.flags, **options)

        self.announce("--suite", suite)
        sheet = f"plate,account,class,credit_limit\n{PLATE},fleet-1,car,100\n".encode()
        code = self.rows("vehicles", "import", "-", stdin=sheet)[0]["code"]
        vehicle("enrol", "--code-file", "-", stdin=code.encode())
        tap.take_calls()
        vehicle("register", "--count", TOKENS)
        issues = [call for call in tap.take_calls() if strings(call[0], 4)]
        blinded = [each for request, _ in issues for each in strings(request, 4)]
        signed = [each for _, response in issues for each in strings(response, 1)]
        self.assertEqual([len(each) for each in blinded + signed], [signature_bytes] * 2 * TOKENS)

        # In one interval the vehicle repeats its tokens, so the test hears what the reader does.
        self.camera.touch()
        reader = self.start(via=tap.flags)
        road = self.broadcasts(unit)
        trip = "time,latitude,longitude,camera\n{},{},{},yes\n".format(self.now, *CENTRE)
        radio = "{}:{}".format(*reader.radio)
        vehicle(
            "drive",
            "-",
            "--at-once",
            "--radio",
            radio,
            "--camera",
            self.camera,
            stdin=trip.encode(),
        )
        reader.wait_for(passages=1)
        eventually(lambda: reader.counts()["datagrams"] >= len(road), reader.counts)
        self.finish(suspicions=0, unjudged=0, invalid=0, backlog=0)
        uploads = [part for call in tap.take_calls() for part in call]

        self.set_time(END + 4 * DAY)
        vehicle("settle")
        settlement = tap.take_calls()
        [bill] = [
            row for row in self.rows("account", "statement", "fleet-1") if row["type"] == "bill"
        ]
        self.assertEqual((bill["refunded"], bill["amount"]), (TOKENS - 2, 8))
        self.assertEqual(self.cases(), [])

        # The capture has every finished token, and the search finds what does travel twice.
        spent = [datagram[-64 - signature_bytes : -64] for datagram in road]
        returned = [strings(token, 3)[0] for call in settlement for token in strings(call[0], 3)]
        self.assertEqual(len(set(spent + returned)), TOKENS)
        self.assertEqual(reappearing(spent + returned, uploads), spent)
        self.assertEqual(reappearing(blinded, [b"planted" + blinded[3][1:]]), [blinded[3]])

        settling = [part for call in settlement for part in call]
        self.assertEqual(reappearing(blinded + signed, road + uploads + settling), [])
        self.assertEqual(reappearing(spent, settling), [])
        self.assertEqual(
            reappearing(strings(issues[0][0], 1), road + uploads), [], "the unit's key"
        )
        self.assertFalse(any(b"BTL1" in part or PLATE.encode() in part for part in road + uploads))

    def test_bls(self):
        self.run_period("g1-basic", 48)

    def test_rsa(self):
        self.run_period("rsa", 384)
