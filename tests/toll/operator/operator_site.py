"""A toll with one period, as the operator's tests start from."""

import csv
import io

from toll_site import SAMPLE_TARIFF, SiteCase

HEADER = "plate,account,class,holder,prepaid,credit_limit,since\n"


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


class OperatorCase(SiteCase):
    def setUp(self):
        super().setUp()
        self.announce("may", "--end", "2033-05-20")

    def announce(self, name, *words, tariff=SAMPLE_TARIFF, **options):
        return self.cli("period", "announce", name, "--tariff", tariff, *words, **options)

    def file(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def imported(self, content, *words, status=0):
        sheet = self.file("vehicles.csv", content)
        return self.rows("vehicles", "import", sheet, *words, status=status)

    def accounts(self):
        return {row["name"]: row for row in self.rows("account", "list")}

    def refused(self, cause, *words, status=2, **options):
        result = self.cli(*words, status=status, **options)
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual(result.stdout, b"")
