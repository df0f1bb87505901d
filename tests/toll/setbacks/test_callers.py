"""A setback revives no credential, and locks no reader out."""

import time

from bad_day import BadDayCase, sqlite_only
from toll_site import DAY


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
        self.assertEqual([row["name"] for row in self.rows("readers", "list")], ["later", "replaced"])
        self.refused("toll.operate", "period", "list", via=new)  # so it is known
        self.assertNotIn(b"toll.operate", self.cli("period", "list", via=stolen, status=3).stderr)
