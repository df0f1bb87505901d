"""What a unit broadcasts. GarageCase checks after each test that none of it conflicts."""

import json
import random
import subprocess
from collections import Counter

from garage import CENTRE, FAR_RING, FREE, PRICE, RING, GarageCase, keys
from toll_site import DAWN, PATIENCE, SAMPLE_TARIFF

SAMPLE_TRIP = SAMPLE_TARIFF.parents[2] / "docs/toll/sample-trip.csv"
RUSH_HOUR = 5 * 3600  # 07:00 in Berlin, in summer


def tokens_by_second(heard):
    return Counter(second - DAWN for second, _ in {(each.time, each.key) for each in heard})


class RoadCase(GarageCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 200)

    def start(self, trip, *words):
        argv = self.command("--json", *self.words(*self.drive_words(trip, *words)))
        process = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process


class Driving(RoadCase):
    def test_an_interval_costs_its_dearest_zone_and_has_its_own_port(self):
        self.server.kill()
        stops = [(0, RING), (20, CENTRE), (40, RING), (60, RING), (120, FREE)]
        heard = self.drive(*stops, (RUSH_HOUR - 1, CENTRE), (RUSH_HOUR, CENTRE))
        expected = {0: 1, 20: 2, 40: 2, 60: 1, RUSH_HOUR - 1: 2, RUSH_HOUR: 3}
        self.assertEqual(tokens_by_second(heard), expected)
        self.assertEqual(set(Counter(heard).values()), {3})
        self.assert_has(self.summary, fixes=7, spent=8, datagrams=33, short=0)
        self.assert_usage(spent=8, expected=8 * PRICE, billed=None)
        ports = [port for _, port in sorted({(each.interval, each.port) for each in heard})]
        self.assertEqual(len(ports), 4)
        self.assertTrue(all(ports[i] != ports[i + 1] for i in range(3)), ports)

    def test_the_same_trip_again_or_a_clock_going_back_reuses_tokens(self):
        stops = (10, RING), (30, CENTRE), (70, CENTRE)
        first = keys(self.drive(*stops))
        self.assertEqual(keys(self.drive(*stops)), first)
        self.assertLess(keys(self.drive((5, RING))), first)
        self.assert_usage(spent=4)

    def test_a_jump_takes_fresh_tokens_up_to_a_bound(self):
        here = keys(self.drive((0, RING)))
        there = keys(self.drive((1, FAR_RING)))
        self.assertEqual((len(there), here & there), (1, set()))
        self.assertEqual(keys(self.drive((2, RING))), here)
        self.drive(*[(3, (52.41 + i / 100, 13.25)) for i in range(20)], status=1)
        self.assert_usage(spent=12)

    def test_a_token_is_checked_against_all_that_it_has_signed(self):
        # The third is within reach of the second, but not of the first.
        here = keys(self.drive((0, (52.41, 13.25)), (50, (52.44, 13.25))))
        self.assertFalse(here & keys(self.drive((1, (52.44, 13.25)))))

    def test_an_empty_unit_says_what_is_missing(self):
        self.drive(*[(60 * minute, CENTRE) for minute in range(99)], (6000, RING))
        self.assertEqual(len(keys(self.drive((6060, CENTRE), (6120, RING), status=1))), 1)
        self.assert_has(self.summary, short=2, spent=1)
        self.vehicle("top-up", "--count", 1)
        self.assertEqual(len(keys(self.drive((6061, CENTRE)))), 2)

    def test_processes_share_a_file_on_different_trips(self):
        dice = random.Random(1)

        def wander(name):
            stops = [(s, (dice.uniform(52.41, 52.43), 13.25)) for s in range(0, 600, 10)]
            return self.start(self.trip(*stops, name=name), "--at-once")

        for process in [wander(f"{i}.csv") for i in range(4)]:
            self.assertEqual(process.wait(PATIENCE), 0)
        self.assert_usage(spent=len(keys(self.air.take())))

    def test_a_trip_follows_the_clock_and_resumes_after_a_kill(self):
        trip = self.trip((0, CENTRE), (20, CENTRE), (40, CENTRE))
        process = self.start(trip)
        before = [self.air.next() for _ in range(6)]
        process.kill()
        process.wait(PATIENCE)
        self.assertEqual(tokens_by_second(before + self.air.take()), {0: 2})

        self.set_time(DAWN + 20)
        process = self.start(trip)
        after = [self.air.next() for _ in range(6)]
        self.set_time(DAWN + 40)
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assert_has(json.loads(process.stdout.read()), fixes=2, skipped=1, spent=0)
        self.assertEqual(tokens_by_second(after + self.air.take()), {20: 2, 40: 2})
        self.assertEqual(keys(after), keys(before))

    def test_the_sample_trip_passes_a_camera(self):
        camera = self.folder / "camera.jsonl"
        self.refused("--from-now", *self.drive_words(SAMPLE_TRIP))
        self.vehicle(*self.drive_words(SAMPLE_TRIP, "--from-now", "--at-once", "--camera", camera))
        heard = self.air.take()
        self.assertEqual(len(keys(heard)), 2)
        seen = {"time": "2033-05-19T00:00:15Z", "plate": "B-PG 1", "class": "car"}
        sources = f"127.0.0.1:{heard[0].port}"
        self.assertEqual(json.loads(camera.read_text()), {**seen, "sources": sources})


class TripFiles(RoadCase):
    def test_files_as_people_save_them_give_the_same_broadcasts(self):
        clean = {each._replace(port=0) for each in self.drive((0, RING), (61, CENTRE))}
        sheet = (
            "My trip\r\n\r\nLng;Note;LAT;Timestamp;Camera\r\n"
            "13,4;home;52,4799;2033-05-19 02:00:00+02:00;No\r\n;;;;\r\n"
            "+13,40;;52,4801°;2033-05-19T00:01:01Z;YES\r\n"
        )
        lines = (
            f'{{"time": {DAWN}000, "lat": 52.4799, "lon": "13.4", "camera": null}}\n'
            f'{{"time": {DAWN + 61}.0, "latitude": 5.24801e1, "longitude": 13.4, "camera": true}}\n'
        )
        for content in sheet.encode("utf-8-sig"), sheet.encode("utf-16"), lines.encode():
            self.vehicle(*self.drive_words("-", "--at-once"), stdin=content)
            self.assertEqual({each._replace(port=0) for each in self.air.take()}, clean)

    def test_a_fault_anywhere_is_named_and_nothing_is_spent(self):
        start = f"time,latitude,longitude,camera\n{DAWN},52.5,13.4\n"
        for row, cause in [
            (f"{DAWN},95,13.4", 'the latitude "95"'),
            (f"{DAWN},52.5,nan", 'the longitude "nan"'),
            (f"{DAWN},52.5", 'the longitude ""'),
            (f"{DAWN},52,5,13,4", "the row has 5 cells"),
            (f"{DAWN - 1},52.5,13.4", "its time is before"),
            (f"{DAWN}000000,52.5,13.4", f'the time "{DAWN}000000"'),
            ("2.00007E+09,52.5,13.4", 'the time "2.00007E+09"'),
            ("2033-05-19 02:00:00,52.5,13.4", 'the time "2033-05-19 02:00:00"'),
            ('"1,200",52.5,13.4', "the comma"),
            (f"{DAWN},52.5,13.4,maybe", "camera must be"),
        ]:
            trip = self.file("bad.csv", start + row)
            self.refused("bad.csv: line 3: " + cause, *self.drive_words(trip, "--at-once"))
        self.refused("no rows", *self.drive_words(self.trip()))
        trip = self.trip((0, RING))
        self.refused("port 0", "drive", trip, "--radio", "127.0.0.1:0")
        self.refused("cannot write", *self.drive_words(trip, "--camera", self.folder))
        self.assertEqual(self.air.take(), [])
        self.assert_usage(spent=0)


class TimeBound(GarageCase):
    terms = ("--scheme", "time-bound")

    def test_a_unit_that_joins_late_gets_the_intervals_that_are_left(self):
        self.set_time(DAWN + 23 * 3600 + 299)
        for _ in range(2):
            self.assert_has(self.vehicle("register")[0], issued=12 * 3)
        late = 23 * 3600
        self.assertEqual(self.drive((late - 1, RING), status=1), [])
        heard = self.drive((late, RING), (late + 299, CENTRE), (late + 300, RING))
        self.assertEqual(tokens_by_second(heard), {late: 1, late + 299: 2, late + 300: 1})
        # An interval has three tokens, and no other's can stand in.
        self.assertEqual(len(keys(self.drive((late + 299, (52.55, 13.4)), status=1))), 1)

        self.set_time(DAWN + late - 300)
        self.assert_has(self.vehicle("register")[0], issued=13 * 3)
        self.assert_has(self.settle(), spent=4, billed=4 * PRICE)


class SpotRecord(GarageCase):
    terms = ("--scheme", "spot-record")

    def test_a_period_is_billed_exactly(self):
        self.vehicle("register", "--count", 10)
        self.assertEqual(len(keys(self.drive((0, CENTRE), (60, RING)))), 3)
        self.assert_has(self.settle(), billed=3 * PRICE)
