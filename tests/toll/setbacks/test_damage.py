"""Damage is found, named, kept out of backups, and never billed."""

from bad_day import DEADLINE, PRICE, SETTLEMENT, BadDayCase, sqlite_only

FLIPS = {
    "bills SET issued = issued + 64": "bill 1",
    "bills SET good = 3": "bill 1",
    "bills SET deposit = 8": "bill 1",
    "bills SET state = 3": "bill 1",
    "bills SET class = 1": "bill 1",
    "issuances SET count = count + 1": "its issuances",
    "totals SET refunded = 1": "the totals",
    "classes SET price = price + 128": "the prices",
    "vehicles SET public_id = spot_secret": "vehicle 1",
    "postings SET amount = amount + 2 WHERE book = 'cash'": "entry 1",
    "accounts SET balance = balance + 256": "balance",
    "revenue SET amount = amount + 1": "the revenue",
    "schedule SET signature = list_key": "the schedule",
}


class DamageTest(BadDayCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.unit = self.vehicle("B 1")
        self.pay("bank-1")
        self.cli("correction", "fleet-1", "5", "--reference", "c", "--reason", "to owe nothing")

    def settle(self, **options):
        words = ["vehicle", "settle", "--unit", self.unit, "--clock-file", self.clock]
        return self.cli(*words, **options)

    def assert_no_backup(self, cause):
        copy = self.new_place()
        self.refused(cause, "backup", copy, "--data", self.data, via=[], status=2)
        self.assertEqual(list(self.folder.glob(copy.name + "*")), [])

    def flip_bit_in(self, file, text):
        content = bytearray(file.read_bytes())
        content[content.rindex(text)] ^= 1
        file.write_bytes(content)

    def test_each_flipped_value_is_found_at_the_start_and_by_a_backup(self):
        copy = self.back_up()
        for flip, cause in FLIPS.items():
            with self.subTest(flip):
                self.stop()
                self.edit(f"UPDATE {flip}")
                self.server.start()
                self.wait_for_problem(cause)
                self.assertIn("restore its last backup", self.problems())
                if not self.url:
                    self.assert_no_backup(cause)
            self.put_back(copy)
            self.assertNotIn("damaged", self.problems())

    def test_no_bill_is_made_from_damage_and_the_remedy_gives_the_true_one(self):
        copy = self.back_up()
        self.stop()
        self.edit("UPDATE issuances SET count = count + 64")
        self.set_time(DEADLINE)
        self.server.start()
        self.assertEqual(self.balance(), 0)
        self.assertIn(b"damaged", self.settle(status=3).stderr)
        self.refused("damaged", "period", "close", "may", "--yes")
        self.assertEqual(self.balance(), 0)
        self.put_back(copy)
        self.cli("recovery", "end", "--yes")
        self.assertEqual(self.balance(), 12 * PRICE)

    def test_a_value_that_flips_between_two_scrubs_makes_no_bill(self):
        for flip in "classes SET price = price + {}", "bills SET issued = issued + {}":
            with self.subTest(flip):
                self.edit("UPDATE " + flip.format(64))
                self.set_time(SETTLEMENT)
                self.assertIn(b"damaged", self.settle(status=3).stderr)
                self.wait_for_problem("damaged")
                self.edit("UPDATE " + flip.format(-64))
                self.wait_for_no_problem()
        self.settle()
        self.assertEqual(self.balance(), 0)

    def test_the_scrub_finds_what_no_call_reads(self):
        self.edit("UPDATE revenue SET amount = amount + 1")
        self.wait_for_problem("the revenue")

    @sqlite_only
    def test_a_flipped_bit_in_the_books_is_found(self):
        self.stop()
        self.flip_bit_in(self.data / "books.db", b"to owe nothing")
        self.assert_no_backup("books.db is damaged")
        self.server.start()
        self.wait_for_problem("serve its last backup")

    @sqlite_only
    def test_a_flipped_bit_in_the_sightings_is_found_and_deleting_them_is_a_remedy(self):
        self.start()
        datagrams = self.broadcasts(self.unit)
        self.drive_past("B 1", datagrams)
        self.finish(backlog=0)
        self.stop()
        self.flip_bit_in(self.data / "road/1.db", datagrams[0])
        self.assert_no_backup("road/1.db is damaged")
        self.server.start()
        self.wait_for_problem("road/1.db is damaged")
        self.stop()
        (self.data / "road/1.db").unlink()
        self.server.start()
        self.assertNotIn("damaged", self.problems())
        self.assertIn("recovering", self.problems())
