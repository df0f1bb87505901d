"""Accounts, payments, corrections and the ledger's export."""

import csv
import resource
import signal
import subprocess
from decimal import Decimal

from operator_site import HEADER, OperatorCase, csv_rows
from toll_site import PATIENCE


class BooksTest(OperatorCase):
    def setUp(self):
        super().setUp()
        self.imported(HEADER + "A 1,fleet-1,car,,no,100\n")

    def correct(self, amount, reference, reason, *words):
        terms = [f"--reference={reference}", f"--reason={reason}", *words]
        return self.rows("correction", "fleet-1", amount, *terms)[0]

    def test_an_entry_is_posted_once(self):
        payment = ["payment", "fleet-1", "12,50", "--reference", "bank-1"]
        self.assertEqual([self.rows(*payment)[0]["repeat"] for _ in range(2)], [False, True])
        self.cli("payment", "fleet-1", "13", "--reference", "bank-1", status=3)
        self.refused("ambiguous", "payment", "fleet-1", "1.250", "--reference", "bank-2")
        self.cli("payment", "fleet-2", "1", "--reference", "bank-2", status=3)
        for amount in ["-0.29", "(0,29 €)", "\u2212€0.29"]:
            self.correct(amount, "c-1", "goodwill", "--period", "may")
        self.refused("--reason", "correction", "fleet-1", "1", "--reference", "c-2")

        account, *entries = self.rows("account", "statement", "fleet-1")
        self.assertEqual((account["balance"], account["currency"]), (-1279, "EUR"))
        amounts = [(entry["kind"], entry["period"], entry["amount"]) for entry in entries]
        self.assertEqual(amounts, [("payment", None, -1250), ("correction", "may", -29)])
        statement = self.cli("account", "statement", "fleet-1", "--period", "may").stdout.decode()
        self.assertRegex(statement, r"(?s)balance: +-12\.79\n.* -0\.29  c-1 +goodwill\n$")
        self.assertNotIn("bank-1", statement)

    def test_an_update_changes_only_what_it_names(self):
        before = self.accounts()["fleet-1"]
        self.cli("account", "update", "fleet-1", "--holder", "Bakery", "--prepaid")
        self.cli("account", "update", "fleet-1", "--credit-limit", "0")
        after = before | {"holder": "Bakery", "prepaid": True, "credit_limit": 0}
        self.assertEqual(self.rows("account", "list", "--search", "Baker"), [after])
        self.refused("say what to change", "account", "update", "fleet-1")

    def test_the_ledger_balances_and_holds_no_formula(self):
        texts = ["=1+1", "+1+1", "-1+1", "@SUM(1)", " =1", "\uff1d1", "a;=1", 'a;"=1', 'a,"b"']
        for text in texts:
            self.correct("-1.25", text, text)
        out = self.folder / "ledger.csv"
        self.cli("ledger", "export", "--out", out)
        self.assertEqual(out.read_bytes(), self.cli("ledger", "export").stdout)
        rows = csv_rows(out.read_bytes())
        self.assertEqual(sum(Decimal(row["amount"]) for row in rows), 0)
        owed = [row for row in rows if row["book"] == "account"]
        self.assertEqual([row["amount"] for row in owed], ["-1.25"] * len(texts))
        self.assertEqual([row["reason"].replace("'", "") for row in owed], texts)
        for separator in ",;":
            for cells in csv.reader(out.read_text().splitlines(), delimiter=separator):
                for cell in set(cells) - {"-1.25"}:
                    self.assertNotRegex(cell, r'^[ "]*[-+=@\uff1d]')
        self.assertEqual(sum(row["amount"] for row in self.rows("ledger", "export")), 0)

    def test_a_failed_export_leaves_the_old_file(self):
        self.correct("1", "c-1", "long " * 100)
        folder = self.folder / "exports"
        folder.mkdir()
        out = self.file("exports/ledger.csv", "old")
        self.refused("add --force", "ledger", "export", "--out", out)

        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

        argv = self.command("ledger", "export", "--out", out, "--force")
        result = subprocess.run(argv, preexec_fn=fill_disk, capture_output=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"cannot write", result.stderr)
        self.assertEqual([path.read_text() for path in folder.iterdir()], ["old"])

    def test_text_cannot_disturb_a_terminal_or_a_table(self):
        self.imported(HEADER + "B 1,東京,car,a\u202eb,no,1234.5\n")
        self.assertEqual(
            self.cli("account", "list").stdout.decode().splitlines(),
            [
                "name     prepaid  credit limit  balance  unsettled  holder",
                "fleet-1  no             100.00     0.00       0.00",
                "東京     no            1234.50     0.00       0.00  a\\u202eb",
            ],
        )
        sheet = (HEADER + "C\x1b[2J,a,car\nC 2,a,\x1b[2J\n").encode()
        for flags in [[], ["--json"]]:
            result = self.cli(*flags, "vehicles", "import", "-", stdin=sheet, status=1)
            self.assertIn(b"\\u001b", result.stdout + result.stderr)
            self.assertNotIn(b"\x1b", result.stdout + result.stderr)
