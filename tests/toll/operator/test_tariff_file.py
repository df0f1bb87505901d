"""`tariff sample` and `tariff check`, which need no server."""

import json
import subprocess
import unittest

from toll_site import PATIENCE, PROGRAMS, SAMPLE_TARIFF

SAMPLE = SAMPLE_TARIFF.read_text()


def run(*words, stdin=b""):
    argv = [PROGRAMS / "pairgate-toll", *words]
    return subprocess.run(argv, input=stdin, capture_output=True, timeout=PATIENCE)


def check(content):
    content = content.encode() if isinstance(content, str) else content
    return run("--json", "tariff", "check", "/dev/stdin", stdin=content)


class TariffFileTest(unittest.TestCase):
    def read(self, content):
        result = check(content)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def refusal(self, content):
        result = check(content)
        self.assertEqual((result.returncode, result.stdout), (2, b""))
        return result.stderr.decode()

    def test_the_sample_is_read_exactly(self):
        self.assertEqual(run("tariff", "sample").stdout.decode(), SAMPLE)
        tariff = self.read(SAMPLE)
        self.assertEqual(tariff["warnings"], [])
        self.assertEqual([each["price"] for each in tariff["classes"]], [4, 10])
        self.assertEqual(tariff["fines"]["false_return"], 500)
        self.assertEqual(tariff["allowances"]["upload_seconds"], 3 * 86_400)
        centre = tariff["zones"][1]
        corner = {"latitude_e7": 524_800_000, "longitude_e7": 133_300_000}
        self.assertEqual(centre["outline"][0], corner)
        rates = [tuple(rate.values()) for rate in centre["rates"]]
        self.assertEqual(rates, [(31, 420, 570, 3), (31, 960, 1110, 3), (64, 0, 1440, 1)])

    def test_other_spellings_give_the_same_tariff(self):
        for text in [
            "\ufeff" + SAMPLE.replace("\n", "\r\n"),
            SAMPLE.replace('"60.00"', '"60"').replace('"0.10"', '"0.1000"'),
            SAMPLE.replace("mon-fri", "Monday - wed, Thurs,FRI").replace("07:00", "7:00"),
            SAMPLE.replace('"3d"', '"72h"'),
            SAMPLE.encode("utf-16"),
            SAMPLE.replace('car = "0.04"\ntruck = "0.10"', 'truck = "0.10"\ncar = "0.04"'),
        ]:
            self.assertNotEqual(text, SAMPLE)
            self.assertEqual(self.read(text), self.read(SAMPLE))

    def test_days_run_over_the_end_of_the_week(self):
        tariff = self.read(SAMPLE.replace('"sun"', '"sat-mon"'))
        self.assertEqual(tariff["zones"][1]["rates"][2]["days"], 0b1100001)

    def test_a_fault_is_named_with_its_line(self):
        for old, new, cause in [
            ("version = 1", "version = 2\nnovelty = 1", '"version" is from a newer release'),
            ("currency =", "curency =", '"curency" is unknown; did you mean "currency"?'),
            ('"EUR"', '"euro"', '"currency" is wrong: the currency is three capital letters'),
            ("decimals = 2", 'decimals = "2"', '"decimals" must be a whole number, without'),
            ("decimals = 2", "decimals = 40", "decimals must be from 0 to 4"),
            ("heard_share = 0.1", "heard_share = nan", '"heard_share" is wrong'),
            ('"0.04"', "0.04", '"classes.car" must be an amount in quotes'),
            ('"0.04"', '"0,04"', '"classes.car" must be an amount in quotes'),
            ('"0.04"', '"-0.04"', '"classes.car" must be an amount in quotes'),
            ('"0.04"', '"0.045"', '"classes.car" is not exact'),
            ("car =", "Car =", '"classes.Car" is wrong'),
            ("too_few", "to_few", '"fines.to_few" is unknown; did you mean "too_few"?'),
            ('"5.00"', '"999999999999"', '"fines.false_return" is wrong'),
            ('"3d"', "3", '"allowances.upload" must be a length of time'),
            ('"3d"', '"49711d"', '"allowances.upload" is wrong'),
            ('"5s"', '"1m"', '"allowances.clock" is wrong'),
            ("tokens = 2\n", "tokens = -2\n", '"zones[2].tokens" must be a whole number'),
            ("[52.48, 13.33]", "[152.48, 13.33]", '"zones[2].outline[1]" is wrong'),
            ("[52.48, 13.47]", "[52.48]", '"zones[2].outline[2]" must be [latitude, longitude]'),
            ('"sun"', '"sonntag"', '"zones[2].rates[3].days" must name days'),
            ('"18:30"', '"24:30"', '"zones[2].rates[2].until" must be a time of day'),
            ('"18:30"', '"06:00"', '"zones[2].rates[2]" must end after it starts'),
            ('name = "ring"', "name = ring", "this is not valid TOML"),
        ]:
            with self.subTest(new):
                line = SAMPLE[: SAMPLE.index(old)].count("\n") + 1
                message = self.refusal(SAMPLE.replace(old, new, 1))
                self.assertIn(f'"/dev/stdin": line {line}: ', message)
                self.assertIn(cause, message)

    def test_a_file_that_is_no_tariff_is_refused(self):
        for content, cause in [
            ("", 'the tariff has no "currency"'),
            (SAMPLE.replace('no_token = "60.00"', ""), '"fines" has no "no_token"'),
            (SAMPLE.encode("utf-16le"), "--encoding utf-16le"),
            (SAMPLE.replace("ring", "r\xeeng").encode("latin-1"), "--encoding windows-1252"),
            ("1." * 200_000 + "a = 1", "limit of 16 levels"),
            (SAMPLE + "#" * 2**22, "longer than the limit"),
        ]:
            self.assertIn(cause, self.refusal(content))

    def test_a_long_outline_may_be_on_one_line(self):
        corners = "".join(f"[52.40, 13.{2000 + i}], " for i in range(2000))
        tariff = self.read(SAMPLE.replace("[52.40, 13.20], ", corners))
        self.assertEqual(len(tariff["zones"][0]["outline"]), 2003)

    def test_a_weak_fine_is_warned_of(self):
        # A token costs up to 0.10, and one in ten is heard.
        self.assertEqual(self.read(SAMPLE.replace('"5.00"', '"1.01"'))["warnings"], [])
        result = check(SAMPLE.replace('"5.00"', '"1.00"'))
        self.assertEqual(result.returncode, 0)
        self.assertIn(b"warning: the fine for false_return must exceed 1.00 EUR", result.stderr)
