"""`vehicle head --check` and `period head --check`."""

from garage import GarageCase
from toll_site import SAMPLE_TARIFF


class Heads(GarageCase):
    def published(self, **options):
        return self.rows("period", "head", **options)[0]["head"]

    def test_a_unit_fetches_a_longer_schedule_and_passes_its_starts(self):
        first = self.published()
        self.announce("next", "--start", "2033-05-20", "--end", "2033-05-21")
        second = self.published()
        self.assertEqual(self.vehicle("head", "--check", first)[0]["head"], first)
        for head in second, first:
            row = {"head": second, "extends": head}
            self.assertEqual(self.vehicle("head", "--check", head), [row])
            self.assertEqual(self.rows("period", "head", "--check", head), [row])

    def test_another_schedule_never_passes_whatever_its_length(self):
        self.announce("next", "--start", "2033-05-20", "--end", "2033-05-21")
        self.vehicle("head")
        own = ["--server", self.server.address, "--insecure"]
        self.data = self.folder / "other"
        self.signer = self.daemon("pairgated", "--data", self.folder / "other-keys", *self.mode)
        other = ["--server", self.serve().address, "--insecure"]
        for day, cause in (20, "has forked"), (21, "has forked"), (22, "cannot tell"):
            terms = ["--tariff", SAMPLE_TARIFF, "--end", f"2033-05-{day}"]
            self.cli("period", "announce", f"until-{day}", *terms, via=other)
            check = "head", "--check", self.published(via=other)
            self.refused(cause, *check, via=own, status=1)
            self.assertIn(cause, self.cli("period", *check, via=own, status=1).stderr.decode())
        self.refused("is not a head", "head", "--check", "", via=own)
