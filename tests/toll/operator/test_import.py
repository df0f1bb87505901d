"""`vehicles import`."""

from operator_site import HEADER, OperatorCase, csv_rows
from toll_site import DAWN

CLEAN = HEADER + (
    "B-AB 1,fleet-1,car,Bäckerei,no,1234.50,2033-05-13\n"
    "M-Ö 22,fleet-1,truck,,,,\n"
    "K 333,solo,car,,yes,,\n"
)


def column(rows, name):
    return [row[name] for row in rows]


class ImportTest(OperatorCase):
    def test_a_repeat_changes_nothing_and_gives_the_same_codes(self):
        codes = self.folder / "codes.csv"
        first = self.imported(CLEAN, "--codes", codes)
        self.assertEqual(column(first, "status"), ["added"] * 3)
        self.assertEqual(codes.stat().st_mode & 0o777, 0o600)
        written = codes.read_bytes()
        self.assertEqual(column(csv_rows(written), "code"), column(first, "code"))
        self.assertEqual(len(set(column(first, "code"))), 3)

        codes.unlink()
        again = self.imported(CLEAN, "--codes", codes)
        self.assertEqual(column(again, "status"), ["unchanged"] * 3)
        self.assertEqual(codes.read_bytes(), written)
        listed = self.cli("--json", "vehicles", "list").stdout
        self.assertEqual(len(listed.splitlines()), 3)
        self.assertNotIn(first[0]["code"].encode(), listed)

    def test_no_file_is_overwritten_unasked(self):
        sheet, codes = self.file("sheet.csv", CLEAN), self.file("codes.csv", "precious")
        self.refused("add --force", "vehicles", "import", sheet, "--codes", codes)
        self.refused("is to be imported", "vehicles", "import", sheet, "--codes", sheet, "--force")
        self.imported(CLEAN, "--codes", codes, "--force", "--dry-run")
        self.assertEqual((codes.read_text(), self.accounts()), ("precious", {}))
        self.imported(CLEAN, "--codes", codes, "--force")
        self.assertEqual(len(csv_rows(codes.read_bytes())), 3)

    def test_a_spreadsheets_file_means_the_same(self):
        self.imported(CLEAN)
        saved = (
            "Vehicles in May;;;;;;\r\n\r\n"
            "Account;Notes;PLATE;Class;Holder;Credit Limit;Prepaid;Since\r\n"
            'fleet-1;"a;b";b ab\u20131;Car;Bäckerei;1.234,50 €;FALSE;13.05.2033\r\n'
            ";;;;;;;\r\n"
            "fleet-1;; mö22 ;TRUCK\r\n"
            'solo;;"=""K-333""";car;;;TRUE;\r\n'
        )
        named = [(name, "--encoding", name) for name in ["windows-1252", "utf-16le"]]
        for encoding, *words in [("utf-8-sig",), ("utf-16",), *named]:
            rows = self.imported(saved.encode(encoding), *words)
            self.assertEqual(column(rows, "status"), ["unchanged"] * 3)
            self.assertEqual(column(rows, "row"), [4, 6, 7])
        self.assertEqual(len(self.rows("vehicles", "list", "--plate", "m ö-22")), 1)

    def test_an_accent_matches_however_it_is_encoded(self):
        self.imported(HEADER + "A 1,caf\u00e9,car,,yes\nA 2,cafe\u0301,car,,yes\n")
        self.assertEqual(list(self.accounts()), ["caf\u00e9"])
        self.assertEqual(len(self.rows("vehicles", "list", "--account", "cafe\u0301")), 2)
        self.refused("is not UTF-8", "vehicles", "list", "--account", "caf\udce9")

    def test_a_bad_row_spares_the_others(self):
        faults = [
            ("A 1,a,bus,,yes", "not one of the tariff's: car, truck"),
            (",a,car,,yes", "plate is empty"),
            ("A/2,a,car,,yes", "is not 1 to 16 letters"),
            ("g-1,a,car,,yes", 'plate "g-1" is also in row 2'),
            ("1E+05,a,car,,yes", "spreadsheet made a number"),
            ("1.20E-03,a,car,,yes", "spreadsheet made a number"),
            ("12345.0,a,car,,yes", "spreadsheet made a number"),
            ("01-Mar,a,car,,yes", "spreadsheet made a date"),
            ('A 3,"4,91E+15",car,,yes', 'account "4,91E+15" looks as if a spreadsheet'),
            ("A 4,#REF!,car,,yes", "spreadsheet made an error"),
            ("A 5,a,car,,maybe", "neither yes nor no"),
            ("A 6,a,car,,no,12,50,x", "has 8 cells"),
            ("A 7,a,car,,yes,,01/02/2033", "the day or the month may be first"),
            ("A 8,a,car,,yes,,2033-05-01 10:00", "a time with its zone"),
            ("A 9,a,car,B\udce4r,yes", "--encoding windows-1252"),
            ("A 10,a,car,,no", "credit"),
        ]
        lines = ["G 1,good,car,,yes", *(line for line, _ in faults), "MAR-01,good,car"]
        content = (HEADER + "\n".join(lines)).encode(errors="surrogateescape")
        first, *failed, last = self.imported(content, status=1)
        self.assertEqual((first["status"], last["status"]), ("added", "added"))
        for number, (row, (_, cause)) in enumerate(zip(failed, faults, strict=True), 3):
            self.assertEqual((row["row"], row["status"], row["code"]), (number, "failed", None))
            self.assertIn(cause, row["error"])
        self.assertEqual(list(self.accounts()), ["good"])

    def test_rows_have_the_spreadsheets_numbers(self):
        sheet = 'sep=,\nplate,account,class,"notes\nof ours"\nA 1,a,bus,"1\n2\n3"\n\nA 2,,car\n'
        result = self.cli("vehicles", "import", "-", stdin=sheet.encode(), status=1)
        self.assertRegex(result.stderr.decode(), r"^row 2: .*\nrow 4: account is empty\n2 rows")

    def test_money_is_exact_or_refused(self):
        amounts = {
            "12": 1200,
            "12,5": 1250,
            ".5": 50,
            "0.29": 29,
            "€12": 1200,
            "eur 12,-": 1200,
            "1.234,50": 123450,
            "1,234.50": 123450,
            "1'234.50": 123450,
            "1\u202f234,5 €": 123450,
            "1.234.567": 123456700,
            "1,23,456": 12345600,
            "1234.500": 123450,
            "1.234": "ambiguous",
            "12,500": "ambiguous",
            "0.125": "not exact",
            "$12": "not an amount in EUR",
            "12k": "not an amount in EUR",
            "1.2.3": "not an amount",
            "12 50": "not an amount",
            "1,234,5": "not an amount",
            "1E+05": "not an amount",
            "9" * 20: "too large",
        }
        lines = [f'P{i},a{i},car,,no,"{text}"\n' for i, text in enumerate(amounts)]
        rows = self.imported(HEADER + "".join(lines), status=1)
        accounts = self.accounts()
        for row, (text, expected) in zip(rows, amounts.items(), strict=True):
            with self.subTest(text):
                if isinstance(expected, str):
                    self.assertIn(expected, row["error"])
                else:
                    self.assertEqual(accounts[row["account"]]["credit_limit"], expected)

    def test_a_date_with_one_meaning_is_read(self):
        dates = ["2033/5/13", "13/05/2033", "5/13/2033", "13.5.2033", "2033-05-13 00:00:00"]
        dates.append("2033-05-13T02:00+02:00")
        self.imported(HEADER + "".join(f"P{i},a,car,,yes,,{d}\n" for i, d in enumerate(dates)))
        starts = column(self.rows("vehicles", "list"), "start_time")
        self.assertEqual(starts, ["2033-05-13T00:00:00Z"] * len(dates))

    def test_a_dry_run_foretells_a_long_import(self):
        filler = "".join(f"F{i},a{i},car,,yes\n" for i in range(1100))
        sheet = HEADER + "A 1,fleet-1,car,,no,100\n" + filler
        sheet += "A 2,Fleet-1,car\nA 3,fleet-1,car,,no,200\na-1,fleet-1,car\n"
        dry = self.imported(sheet, "--dry-run", status=1)
        self.assertEqual(self.accounts(), {})
        self.assertEqual(set(column(dry, "code")), {None})
        real = self.imported(sheet, status=1)
        self.assertEqual(column(real[-3:], "status"), ["added", "failed", "failed"])
        self.assertEqual(dry, [row | {"code": None} for row in real])
        self.assertEqual(len(self.accounts()), 1101)
        self.assertEqual(len(self.cli("vehicles", "list").stdout.splitlines()), 1 + 1102)

    def test_a_file_that_cannot_be_read_leaves_no_codes(self):
        codes = self.folder / "codes.csv"
        rows = "".join(f"F{i},a,car,,yes\n" for i in range(600))
        for content, cause in [
            (HEADER, "has no rows"),
            ("plate,class\nA 1,car\n", "has no account column"),
            (b"PK\3\4....", "save the rows as CSV"),
            (HEADER + rows + 'A 1,"a', "added before it stopped: 500"),
        ]:
            self.refused(cause, "vehicles", "import", self.file("v.csv", content), "--codes", codes)
            self.assertFalse(codes.exists())

    def test_a_plate_is_sold(self):
        self.imported(HEADER + "A 1,seller,car,,yes\n")
        sale = HEADER + "a-1,buyer,car,,yes\n"
        self.imported(sale, status=1)
        self.set_time(DAWN + 600)
        self.cli("vehicles", "end", "a1")
        self.imported(sale)
        rows = self.rows("vehicles", "list", "--plate", "A1")
        owners = [(row["account"], row["state"]) for row in rows]
        self.assertEqual(owners, [("seller", "ended"), ("buyer", "waiting")])
        self.refused("no vehicle has the plate", "vehicles", "end", "A 2")
