"""What a reader makes of the traffic."""

import random

from roadside import CENTRE, END, FAR, ReaderCase, forged, utc
from toll_site import DAWN, DAY


class NoRecordTest(ReaderCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.car = self.vehicle("HONEST1")

    def test_honest_plate_goes_nowhere_whatever_else_its_address_sends(self):
        other = self.vehicle("HONEST2")
        self.start()
        own, others = self.broadcasts(self.car), self.broadcasts(other)
        spoiled = own[0][:-1] + bytes([own[0][-1] ^ 1])
        junk = [b"", own[0][:-1], own[0] + b"\0", own[0] + bytes(2000), random.randbytes(300)]
        self.drive_past("HONEST1", [*junk, spoiled, forged(own[1]), others[0], *own, *own])
        self.drive_past("HONEST2", others)  # whose token was relayed, which leaves it one short
        self.finish(junk=5, invalid=2, ignored=0, unjudged=0, backlog=0, suspicions=1)

        self.assertNotIn(b"HONEST1", self.line.sent + self.on_disk())
        self.assertEqual([self.line.sent.count(each) for each in own], [1, 1])
        self.assertEqual((self.health()["junk"], self.plate_keys()), (5, []))

    def test_each_suspicion_opens_its_case(self):
        truck, short, honest = map(self.vehicle, ["TRUCK1", "SHORT1", "HONEST2"])
        for _ in range(3):
            stale = self.broadcasts(self.car)
            self.advance(60)
            self.start()
            own = self.broadcasts(self.car)
            self.see("SILENT1", sources=[])
            self.drive_past("FORGER1", [forged(each) for each in own])
            self.drive_past("REPLAY1", stale)
            self.drive_past("SHORT1", self.broadcasts(short)[:1])
            self.drive_past("TRUCK1", self.broadcasts(truck), **{"class": "Truck"})
            self.drive_past("HONEST1", own, **{"class": "car"})
            self.drive_past("RELAY1", own)
            # Or else the server would quarantine a reader that rejects everyone.
            self.drive_past("HONEST2", self.broadcasts(honest))
            self.finish(suspicions=7, invalid=2, ignored=2, unjudged=0)
        kinds = {
            "no_token": ["FORGER1", "REPLAY1", "SILENT1"],
            "shared_token": ["HONEST1", "RELAY1"],
            "too_few": ["SHORT1"],
            "wrong_class": ["TRUCK1"],
        }
        self.assertEqual(self.cases(), [(kind, each) for kind in kinds for each in kinds[kind]])

    def test_nobody_is_accused_without_cause(self):
        self.start()
        late = self.socket()
        source = "{}:{}".format(*late.getsockname())
        self.see("HONEST1", sources=source)
        self.advance(4)
        for datagram in self.broadcasts(self.car):
            late.sendto(datagram, self.reader.radio)
        self.reader.wait_for(datagrams=2)
        self.see("honest-1", sources=source, **{"class": "hovercraft"})
        self.see("UNTRACED1")
        self.see("UNTRACED2", sources="unknown")
        self.finish(suspicions=0, unjudged=2)
        self.assertNotRegex(bytes(self.line.sent), rb"(?i)HONEST|UNTRACED")

    def test_reuse_is_identified(self):
        clone = self.clone(self.car)
        self.start()
        self.drive_past("HONEST1", self.broadcasts(self.car))
        self.finish(conflicts=0)
        self.advance(60)
        self.start()
        self.drive_past("CLONE1", self.broadcasts(clone))
        self.finish(conflicts=2, suspicions=0, backlog=0)
        self.assertEqual(set(self.cases()), {("conflict", "CLONE1")})
        self.assertNotIn(b"HONEST1", self.line.sent)

    def test_repeats_are_folded_but_both_sides_of_a_conflict_are_sent(self):
        clone = self.clone(self.car)
        self.start()
        # The last two are 330 m apart at one moment, but either could follow the first.
        west, east = (CENTRE[0], CENTRE[1] - 0.0024), (CENTRE[0], CENTRE[1] + 0.0024)
        fixes = [(self.now + second, CENTRE) for second in range(3)]
        *repeats, side, _ = self.broadcasts(self.car, *fixes, (self.now + 8, west))
        other_side = self.broadcasts(clone, (self.now + 8, east))[0]
        self.send([*repeats, side, other_side])
        self.finish(ignored=0, conflicts=1)
        self.assertEqual([each in self.line.sent for each in repeats], [True] * 2 + [False] * 4)
        self.assertTrue(side in self.line.sent and other_side in self.line.sent)

    def test_it_moves_with_the_feed(self):
        self.start()
        self.drive_past(
            "HONEST1", self.broadcasts(self.car, (self.now, FAR)), lat=FAR[0], lon=FAR[1]
        )
        self.advance(6)
        self.drive_past("HONEST1", self.broadcasts(self.car, (self.now, FAR)))
        self.see("SILENT1", sources="none")
        self.finish(ignored=2, unjudged=1, suspicions=1)
        self.assertNotIn(b"HONEST1", self.line.sent)

    def test_a_period_that_it_learns_of_too_late_accuses_nobody(self):
        self.start()
        self.line.is_up = False
        self.reader.stop()
        self.announce("--start", utc(END), name="june", end=END + DAY)
        self.advance(END - self.now)
        self.cli("vehicle", "register", "--unit", self.car, "--count", 2, "--period", "june")
        self.start()
        self.drive_past("HONEST1", self.broadcasts(self.car))
        self.reader.wait_for(ignored=2)
        self.line.is_up = True
        self.reader.wait_for(periods=2)
        self.advance(6)
        self.see("SILENT1", sources=[])
        self.finish(unjudged=1, suspicions=1)
        self.assertNotIn(b"HONEST1", self.line.sent)


class OtherSchemesTest(ReaderCase):
    def test_time_bound_with_rsa(self):
        self.announce("--scheme", "time-bound", "--suite", "rsa", end=DAWN + 600)
        car = self.vehicle("HONEST1")
        self.start()
        own = self.broadcasts(car)
        self.drive_past("HONEST1", own)
        self.drive_past("FORGER1", [forged(each) for each in own])
        self.finish(invalid=2, suspicions=1, unjudged=0)
        self.assertEqual(
            [each in self.line.sent for each in (b"HONEST1", b"FORGER1")], [False, True]
        )

    def test_a_flood_of_its_own_does_not_excuse_a_vehicle_in_spot_record(self):
        self.announce("--scheme", "spot-record")
        model = self.vehicle("HONEST1")
        for _ in range(3):
            self.advance(60)
            self.start()
            own = self.broadcasts(model)[0]
            flood = [forged(own[:27] + n.to_bytes(32, "big") + own[59:]) for n in range(257)]
            self.drive_past("FLOOD1", flood)
            self.finish(unjudged=0, backlog=0)
        self.assertEqual(self.cases(), [("no_token", "FLOOD1")])

    def test_spot_record_leaves_the_judging_to_the_server(self):
        self.announce("--scheme", "spot-record")
        traced, untraced = self.vehicle("HONEST1"), self.vehicle("HONEST2")
        self.launch().wait_for(periods=1)
        self.see("EARLY1", sources=[])
        self.finish(unjudged=1)
        for _ in range(3):
            self.advance(60)
            self.start()
            own = self.broadcasts(traced)
            self.drive_past("HONEST1", [forged(own[0]), *own])
            self.send(self.broadcasts(untraced))
            self.see("HONEST2")
            self.see("SILENT1")
            self.finish(unjudged=0, invalid=0, backlog=0)
        self.assertEqual(self.cases(), [("no_token", "SILENT1")])
        self.assertNotIn(b"EARLY1", self.line.sent)
