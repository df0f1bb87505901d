"""A setback revives no credential, and locks no reader out."""

import subprocess
import time

from bad_day import BadDayCase, sqlite_only
from roadside import CENTRE
from toll_site import DAY, PATIENCE, PROGRAMS, self_contained


class CallersTest(BadDayCase):
    tls = True

    def setUp(self):
        super().setUp()
        self.announce(end=(int(time.time()) // DAY + 3) * DAY)

    def add(self, role, name, *words):
        profile = self.new_place()
        self.cli(role, "add", name, "--out", profile, *words)
        return ["--profile", profile]

    def test_a_removed_operator_stays_removed_and_the_others_wait_to_be_confirmed(self):
        removed, kept = self.add("operators", "removed"), self.add("operators", "kept")
        copy = self.back_up()
        self.cli("operators", "remove", "removed")
        self.put_back(copy)
        self.assertEqual(self.subjects("withdrawal"), ["removed"])
        self.refused("held", "period", "list", via=kept)
        self.cli("operators", "confirm", "--all")
        self.assertNotIn("held", self.problems())
        self.cli("period", "list", via=kept)
        self.cli("period", "list", via=removed, status=3)

    @sqlite_only
    def test_readers_are_as_they_were_before_the_setback(self):
        self.add("readers", "removed")
        stolen = self.add("readers", "replaced")
        copy = self.back_up()
        self.cli("readers", "remove", "removed")
        new = self.add("readers", "replaced", "--replace")
        self.add("readers", "later")
        self.put_back(copy)
        self.assertEqual(
            [row["name"] for row in self.rows("readers", "list")], ["later", "replaced"]
        )
        self.refused("toll.operate", "period", "list", via=new)  # so it is known
        self.assertNotIn(b"toll.operate", self.cli("period", "list", via=stolen, status=3).stderr)

    def test_held_operators_are_listed_and_confirmed_by_name(self):
        first, second = self.add("operators", "first"), self.add("operators", "second")
        reader = self.add("readers", "gantry")
        self.cli("recovery", "begin")
        held = {row["name"] for row in self.rows("operators", "list") if row.get("held")}
        self.assertEqual(held, {"first", "second"})
        self.wait_for_problem("2 credentials held")
        self.refused("pairgate-toll operators confirm first", "status", via=first)
        self.refused("toll.operate", "period", "list", via=reader)  # so it is not held

        self.refused("or give --all", "operators", "confirm", status=2)
        self.refused("no operator named", "operators", "confirm", "first", "gantry")
        self.refused("is held", "operators", "confirm", "first", via=first)
        self.assertEqual(self.rows("operators", "confirm", "first"), [{"confirmed": 1}])
        self.cli("period", "list", via=first)
        self.refused("is held", "period", "list", via=second)
        self.cli("operators", "remove", "second")
        self.until(lambda: "held" not in self.problems())

    def test_an_administrator_that_was_reset_since_the_backup_is_put_back(self):
        self.add("readers", "gantry")
        copy = self.back_up()
        old = self.new_place()
        old.write_text(self_contained(self.data / "admin.toml"))
        old.chmod(0o600)
        self.cli("reset-admin", "--data", self.data, *self.mode, via=[])
        self.put_back(copy)
        self.cli("operators", "confirm", "--all")
        self.refused("revoked", "period", "list", via=["--profile", old])

    def test_while_pairgated_holds_the_tolls_credential_drivers_and_readers_come_back(self):
        def run(program, *words):
            subprocess.run([PROGRAMS / program, *words], check=True, capture_output=True)

        keys, profile = self.folder / "keys", self.new_place()
        caller = ["pairgate", "--profile", keys / "admin.toml", "caller"]
        run(*caller, "create", "toll", "--grant", "*:*")
        run(*caller, "credential", "toll", "--out", profile)
        self.stop()
        self.server.argv[self.server.argv.index("--pairgated-profile") + 1] = str(profile)
        self.server.start()
        unit = self.vehicle("B 1")
        self.launch(via=self.add("readers", self.name)).wait_for(periods=1)

        run("pairgated", "suspend", "--data", keys, *self.mode)
        self.wait_for_problem("pairgate caller confirm")
        self.send(self.broadcasts(unit, (int(time.time()), CENTRE)))
        self.reader.wait_for_note("try again later")
        argv = self.command("vehicle", "register", "--unit", unit, "--count", 20)
        failures = self.server.log.read_text().count("IssueTokens")
        with subprocess.Popen(argv, stdout=subprocess.DEVNULL) as driver:
            self.until(lambda: self.server.log.read_text().count("IssueTokens") > failures)
            run(*caller, "confirm", "toll")
            self.assertEqual(driver.wait(PATIENCE), 0)
        self.until(lambda: self.health()["records"] > 0)
        self.wait_for_no_problem()
