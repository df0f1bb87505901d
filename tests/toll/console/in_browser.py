"""The console in Chromium, on a toll with real vehicles and a real reader."""

import os
import re
import shutil
import sys
import time
import unittest

from chromium import Chromium
from console_site import ConsoleCase, Visitor
from databases import editing
from roadside import CENTRE, END, ReaderCase, eventually, utc
from toll_site import DAY

MARKUP = "\"'></textarea></title><img src=x onerror=alert(1)>&amp;"


class BrowserCase(ConsoleCase, ReaderCase):
    def setUp(self):
        super().setUp()
        self.start_console()
        self.browser = Chromium()
        self.addCleanup(self.browser.close)
        self.browser.open(self.url)
        self.submit(self.password)

    def tearDown(self):
        """No page asked for anything from elsewhere, or broke its own content policy."""
        asked = self.browser.seen("Network.requestWillBeSent")
        urls = {each["request"]["url"] for each in asked}
        self.assertEqual({url for url in urls if not url.startswith((self.url, "data:"))}, set())
        entries = [each["entry"] for each in self.browser.seen("Log.entryAdded")]
        self.assertEqual([each for each in entries if each["source"] == "security"], [])

    def submit(self, text):
        self.browser.type(text)
        self.browser.loading(lambda: self.browser.press("Enter"))

    def visit(self, path):
        self.browser.open(self.url + path)
        return self.browser.text()

    def table(self):
        cells = r"[...e.cells].map(cell => cell.textContent)"
        return self.browser.all("tbody tr", cells)

    def figures(self):
        return dict(zip(self.browser.all(".tiles dt"), self.browser.all(".figure"), strict=True))

    def choose(self, name, text):
        """As with the keyboard: a list selects the option whose text is typed."""
        self.browser.value(f"document.getElementById({name!r}).focus()")
        for letter in text:
            self.browser.call("Input.dispatchKeyEvent", type="char", text=letter)

    def decide(self, button, reason):
        self.browser.click("textarea")
        self.browser.type(reason)
        self.browser.follow(button)

    def case(self, plate):
        return next(each for each in self.rows("case", "list") if each["plate"] == plate)

    def open_case(self, plate):
        return self.visit(f"case?id={self.case(plate)['id']}")

    def owed(self):
        return self.rows("account", "statement", "fleet-1")[0]["balance"]

    def wait_a_minute(self):
        for _ in range(3):
            self.advance(20)
            # An upload that spanned two leaps would get the reader quarantined for its clock.
            time.sleep(0.4)
            self.reader.wait_for(backlog=0)

    def reuse(self, plate):
        """Opens a conflict, and returns the unit."""
        unit = self.vehicle(plate)
        clone = self.clone(unit)
        self.drive_past(plate, self.broadcasts(unit))
        self.wait_a_minute()
        self.drive_past(plate, self.broadcasts(clone))
        self.wait_a_minute()
        eventually(lambda: ("conflict", plate) in self.cases(), self.cases)
        return unit

    def assert_fits(self, *paths):
        for width in (320, 1280):
            self.browser.resize(width, 700)
            for path in paths:
                self.visit(path)
                spill = "e.scrollWidth - e.clientWidth"
                self.assertEqual(set(self.browser.all("html, .rows", spill)), {0}, (path, width))


class Console(BrowserCase):
    def test_an_empty_toll_by_keyboard_alone(self):
        browser = self.browser
        self.assertIn("No period has been announced", browser.text())
        self.assertEqual(browser.value("document.cookie"), "")

        def tab_to(text):
            for _ in range(12):
                browser.press("Tab")
                if browser.text(":focus") == text:
                    self.assertEqual(
                        browser.all(":focus", "getComputedStyle(e).outlineStyle"), ["solid"]
                    )
                    return browser.loading(lambda: browser.press("Enter"))
            return self.fail(f"the Tab key does not reach {text}")

        for name in ("Cases", "Accounts", "Readers", "Keys"):
            tab_to(name)
            self.assertEqual(browser.text("[aria-current=page]"), name)
            self.assertIn(f"No {name.lower()}", browser.text(".empty"))
            self.assertNotIn(0, browser.all("select, input[type=search]", "e.labels.length"))
        tab_to("Sign out")
        self.assertIn("Sign in", self.visit("accounts"))
        self.submit("not it")
        self.assertEqual(browser.text("[role=alert]"), "That is not the password.")
        self.submit(self.password)
        self.assertEqual(browser.text("h1"), "Accounts")

    def test_a_period_from_traffic_to_revenue(self):
        browser = self.browser
        self.announce()
        honest, liar, twin = map(self.vehicle, ("HONEST1", "LIAR1", "TWIN1"))
        unspent, other_twin = self.clone(liar), self.clone(twin)
        self.assertRegex(self.visit(""), "(?s)No revenue yet.*No traffic yet")
        self.start()
        self.announce("--start", utc(END), name="june", end=END + DAY)
        first_use = self.now
        self.reuse("AGAIN1")
        self.drive_past("HONEST1", self.broadcasts(honest))
        self.drive_past("LIAR1", self.broadcasts(liar))
        # Both are within the reader's reach, and 325 m apart.
        for unit, east in ((twin, -0.0024), (other_twin, 0.0024)):
            place = (CENTRE[0], CENTRE[1] + east)
            self.drive_past("TWIN1", self.broadcasts(unit, (self.now, place)))
        for _ in range(3):
            self.wait_a_minute()
            self.see("SILENT1", sources=[])
        self.finish(backlog=0)

        self.visit("")
        self.assertEqual(browser.text("h1"), "Period may Running")
        hour = "2033-05-19 00:00"
        self.assertEqual(self.table(), [[hour, "6", "3"], [hour, "12"]])
        clear, suspicious = browser.all(".halves > :first-child rect", "e.getBBox().height")
        self.assertAlmostEqual(clear / suspicious, 2, places=2)
        self.visit("readers")
        self.assertEqual(self.table()[0][:2], ["gate-1", "Healthy"])
        self.visit("keys")
        self.assertEqual([row[3] for row in self.table()[:4]], ["Announced"] * 2 + ["In use"] * 2)

        self.assertIn("One token was used in two intervals.", self.open_case("AGAIN1"))
        times = [utc(first_use + later)[11:19] for later in (0, 60)]
        shown = [(row[0][11:], row[1][:5]) for row in self.table()]
        self.assertEqual(shown, [(time, time[:5]) for time in times])
        self.assertIn("One token was in two places at once.", self.open_case("TWIN1"))
        # (325 m less two margins of 50 m) in one second.
        speed = {"Time apart": "0 s", "Distance": "325 m", "Least speed needed": "809 km/h"}
        self.assertEqual(self.figures(), speed)
        self.assertIn("This is suspicion, not proof.", self.open_case("SILENT1"))
        self.assertEqual([row[-2:] for row in self.table()], [["0", "2"]] * 3)
        self.visit("cases")
        self.choose("show", "Not")
        browser.follow("Filter")
        self.assertEqual([row[3:5] for row in self.table()], [["SILENT1", "not enrolled"]])

        self.advance(END + 3 * DAY + 60 - self.now)
        for unit, status in ((honest, 0), (unspent, 1)):
            self.cli("vehicle", "settle", "--unit", unit, "--clock-file", self.clock, status=status)
        self.assertIn("returned 2 tokens as unused", self.open_case("LIAR1"))
        self.assertEqual([row[-1] for row in self.table()], ["Valid"] * 2)
        self.decide("Uphold, with a fine of 10.00 EUR", "Both were heard.")
        words = ["-1.00", "--reference", "c-1", "--reason", "goodwill", "--period", "may"]
        self.cli("correction", "fleet-1", *words)

        self.assertIn("Period june", self.visit(""))
        self.choose("period", "may")
        browser.follow("Show")
        self.assertEqual(browser.text("[aria-current=step] strong"), "Settling")
        self.assertEqual(self.figures()["Revenue"], "9.16 EUR")
        today = utc(self.now)[:10]
        self.assertEqual(self.table()[:2], [[today, "0.16"], [today, "10.00", "-1.00"]])
        self.assertIn("Silent", self.visit("readers"))
        self.visit("account?name=fleet-1")
        self.assertEqual(self.figures()["Owes"], "9.16 EUR")
        bill = ["HONEST1", "may", "Settled", "12", "10", "0.04 EUR", "0.08 EUR"]
        self.assertIn(bill, self.table())
        cases = [f"case?id={self.case(plate)['id']}" for plate in ("TWIN1", "SILENT1")]
        self.assert_fits("?period=1", "cases", "account?name=fleet-1", "readers", "keys", *cases)

        # A byte of each broadcast's r changes in the books, so that no signature holds.
        with editing(self.data / "books.db") as books:
            for row, item in books.execute("SELECT rowid, item FROM evidence").fetchall():
                spoiled = re.sub(
                    rb"(?s)(PGB\x01.{23})(.)", lambda m: m[1] + bytes([m[2][0] ^ 1]), item, count=1
                )
                books.execute("UPDATE evidence SET item = ? WHERE rowid = ?", (spoiled, row))
        for plate in ("AGAIN1", "LIAR1"):
            self.open_case(plate)
            self.assertIn("does not bear the case out", browser.text("[role=alert]"))
            self.assertEqual([row[-1] for row in self.table()], ["Invalid"] * 2)

    def test_decisions_and_hostile_text(self):
        browser = self.browser
        self.announce()
        self.start()
        unit = self.reuse("AGAIN1")
        number = self.case("AGAIN1")["id"]
        self.visit("cases?plate=again-1")
        browser.follow("Case ")
        browser.click("button", "Uphold")
        self.assertEqual(browser.all(":focus:invalid", "e.name"), ["reason"])
        self.decide("Uphold", MARKUP + "\nsecond line")
        self.assertIn("its fine is posted", browser.text("[role=status]"))
        self.assertEqual(browser.text("blockquote"), MARKUP + "\nsecond line")
        self.assertEqual(
            (self.case("AGAIN1")["reason"], self.owed()), (MARKUP + "\nsecond line", 6000)
        )

        # The driver objects while the page is open.
        objection = f"{MARKUP} \u202e {'W' * 300}"
        self.cli("vehicle", "contest", number, "--unit", unit, "--objection", objection)
        self.decide("Dismiss", MARKUP)
        self.assertIn("the case changed", browser.text("[role=alert]"))
        self.assertEqual(browser.all("blockquote")[0], objection.replace("\u202e", "\\u202e"))
        self.assertEqual((browser.all("textarea", "e.value"), self.owed()), ([MARKUP], 6000))
        browser.follow("Dismiss")
        self.assertEqual((self.case("AGAIN1")["state"], self.owed()), ("dismissed", 0))

        visitor = Visitor(self.url)
        visitor.sign_in(self.password)
        path = f"/case?id={number}"
        form = {name: visitor.ask(path).field(name) for name in ("token", "version")}
        for reason, status in (
            ("", 400),
            ("é" * 1001, 400),
            ("a\0", 400),
            ("ok", 303),
            ("ok", 303),
        ):
            answer = visitor.ask(path, {**form, "decision": "upheld", "reason": reason})
            self.assertEqual((answer.status, self.owed()), (status, 6000 * (status == 303)))

        quoted = MARKUP.replace('"', '""')
        sheet = f'plate,account,class,holder,credit_limit\nX1,"{quoted}",car,"{quoted}",5\n'
        code = self.rows("vehicles", "import", "-", stdin=sheet.encode())[0]["code"]
        self.visit("accounts")
        browser.click("#search")
        self.submit(MARKUP)
        self.assertEqual(browser.all("#search", "e.value"), [MARKUP])
        self.assertEqual([row[:2] for row in self.table()], [[MARKUP, MARKUP]])
        browser.follow(MARKUP)
        self.assertEqual((browser.text("h1"), browser.all("img")), (MARKUP, []))
        self.assertIn(MARKUP, browser.value("document.title"))
        self.assertNotIn(code, browser.value("document.body.innerHTML"))
        self.assert_fits(path[1:], "accounts", browser.value("location.href")[len(self.url) :])

    def test_long_lists_are_paged(self):
        self.announce()
        names = [f"{kind}-{n:02}" for kind in ("a&b", "other") for n in range(60)]
        rows = "".join(f"P{n},{name},car,5\n" for n, name in enumerate(names))
        sheet = f"plate,account,class,credit_limit\n{rows}".encode()
        self.cli("vehicles", "import", "-", stdin=sheet)
        self.visit("accounts?search=a%26b")
        first = self.browser.all("tbody th")
        self.browser.follow("Next page")
        self.assertEqual((first, self.browser.all("tbody th")), (names[:50], names[50:60]))
        self.assertEqual(self.browser.all(".pager a"), ["First page"])
        self.visit("accounts?search=p-119")
        self.assertEqual(self.browser.all("tbody th"), ["other-59"])
        self.assertIn("No account matches", self.visit("accounts?search=%25"))

    def test_a_reader_whose_clock_is_hours_ahead(self):
        self.announce()
        self.clock = self.folder / "reader-clock"
        self.advance(3 * 3600)
        self.launch().wait_for_note("quarantined")
        self.assertRegex(self.visit(""), "(?s)Needs attention.*gate-1")
        self.browser.follow("1 to look at")
        name, state, _, clock, *_ = self.table()[0]
        self.assertEqual((name, clock), ("gate-1", "3 hours ahead"))
        self.assertEqual(state, "Quarantined" + self.health()["quarantine"])


if __name__ == "__main__":
    if not shutil.which("chromium"):
        print("SKIPPED: toll_console_browser needs chromium on the path")
        sys.exit(1 if "CI" in os.environ else 77)
    unittest.main()
