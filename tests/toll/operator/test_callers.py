"""`readers` and `operators`, with TLS."""

import re
from datetime import date, timedelta

from operator_site import HEADER, OperatorCase
from toll_site import SAMPLE_TARIFF, SiteCase

END = date.today() + timedelta(days=30)


class CallersTest(OperatorCase):
    tls = True

    def setUp(self):
        SiteCase.setUp(self)
        self.announce("first", "--end", END)

    def admit(self, group, name, file, *words):
        result = self.cli(group, "add", name, "--out", self.folder / file, *words)
        profile = self.folder / file
        self.assertEqual(profile.stat().st_mode & 0o777, 0o600)
        self.assertNotIn("private_key", profile.read_text())
        key = re.search(rb'api_key = "(.{32,})"', profile.read_bytes())[1]
        for content in [result.stdout, result.stderr, *self.stored()]:
            self.assertNotIn(key, content)
        return ["--profile", profile]

    def stored(self):
        return [path.read_bytes() for path in self.data.rglob("*") if path.is_file()]

    def test_only_an_operator_runs_the_toll(self):
        self.imported(HEADER + "A 1,fleet-1,car,,yes\n")
        reader = self.admit("readers", "gantry-1", "reader.toml")
        driver = ["--profile", self.data / "tls/route.toml"]
        out = self.folder / "out"
        commands = f"""
            status
            tariff lower first {SAMPLE_TARIFF}
            period announce next --tariff {SAMPLE_TARIFF} --end {END + timedelta(days=30)}
            period list
            period show first
            period close first --yes
            vehicles import {self.folder / "vehicles.csv"} --codes {out}
            vehicles list
            vehicles lost A1
            account list
            account statement fleet-1
            account update fleet-1 --credit-limit 5
            payment fleet-1 5 --reference r
            ledger export --out {out}
            case export --out {out}
            case show 1
            case dismiss 1
            readers release gantry-1
            readers void gantry-1 --start 2020-01-01 --end 2020-01-02
            operators add intruder --out {out}
            operators list"""
        for via, cause in [(reader, "not granted"), (driver, "credential")]:
            for command in commands.strip().splitlines():
                with self.subTest(command):
                    self.refused(cause, *command.split(), status=3, via=via)
                    self.assertFalse(out.exists())
        self.assertEqual(self.accounts()["fleet-1"]["balance"], 0)

    def test_a_replaced_or_removed_key_is_refused(self):
        old = self.admit("operators", "desk-1", "old.toml")
        self.assertIn({"name": "desk-1"}, self.rows("operators", "list", via=old))
        self.cli("operators", "add", "desk-1", "--out", self.folder / "new.toml", status=3)
        self.refused("old.toml", "operators", "add", "desk-1", "--out", old[1], "--replace")
        self.refused("there is no reader", "readers", "remove", "desk-1")
        self.cli("account", "list", via=old)

        new = self.admit("operators", "desk-1", "new.toml", "--replace")
        self.cli("account", "list", via=old, status=3)
        self.cli("account", "list", via=new)
        self.cli("operators", "remove", "desk-1")
        self.cli("account", "list", via=new, status=3)

    def test_readers_are_listed_apart_from_operators(self):
        self.admit("readers", "gantry-1", "reader.toml")
        self.admit("operators", "desk-1", "desk.toml")
        readers = [(row["name"], row["has_key"]) for row in self.rows("readers", "list")]
        self.assertEqual(readers, [("gantry-1", True)])
        self.assertNotIn({"name": "gantry-1"}, self.rows("operators", "list"))
        self.cli("readers", "remove", "gantry-1")
        self.assertFalse(any(row["has_key"] for row in self.rows("readers", "list")))
