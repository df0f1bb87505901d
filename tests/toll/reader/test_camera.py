"""The camera's feed as people write it, and the command's refusals."""

import os

from roadside import ReaderCase, utc


class CameraTest(ReaderCase):
    def setUp(self):
        super().setUp()
        self.announce()

    def test_a_spreadsheet_in_utf16_that_is_written_a_byte_at_a_time(self):
        car = self.vehicle("HONEST1")
        self.start()
        source = self.send(self.broadcasts(car)).replace("127.0.0.1", "[::ffff:127.0.0.1]")
        lines = [
            "Gate 1;;;",
            "Time;PLATE;Sources;Latitude;Longitude",
            ";;;;",
            f'{utc(self.now)};HONEST1;"10.0.0.1:9 {source}";52,5201;13,4',
            f"{self.now}000;MÜ-X 1;none;;",
            "",
        ]
        for byte in "\r\n".join(lines).encode("utf-16"):
            self.write(bytes([byte]))
        self.finish(passages=2, bad_rows=0, suspicions=1, unjudged=0)
        self.assertIn("MÜ-X 1".encode(), self.line.sent)

    def test_a_bad_row_spoils_no_other_and_shows_no_plate(self):
        bad = [
            '"SECRET1,,',
            "SECRET2,,,extra",
            "SECRET3?,,",
            "SECRET4,2033-05-19 12:00,",
            "SECRET5,,somewhere",
            '{"plate": "SECRET6", "sou',
            '{"plate": "SECRET7", "sources": {}}',
            '{"plate": "SECRET8", "latitude": 91, "longitude": 0}',
            '[{"lat": 52.52, "lon": 13.4}, "SECRET9"]',
            "SECRET" + "0" * (3 << 20),
        ]
        self.start()
        self.write("plate,time,sources\n" + "".join(f"{row}\nGOOD1,,unknown\n" for row in bad))
        self.write("HALF")
        self.reader.wait_for(passages=10, bad_rows=10)
        self.write("1,,none\n")
        self.reader.wait_for(passages=11)
        self.finish(status=1, suspicions=1)
        log = self.reader.log.read_text()
        self.assertEqual([f"line {2 * n} is skipped" in log for n in range(1, 11)], [True] * 10)
        self.assertNotIn("SECRET", log)
        self.assertIn(b"HALF1", self.line.sent)

    def test_a_file_that_is_rotated_or_cut(self):
        self.camera.write_text("plate\nFIRST1\n")
        self.launch().wait_for(passages=1)
        self.camera.rename(self.folder / "old")
        self.write("SECOND1\nSECOND2\n")
        self.reader.wait_for(passages=3)
        self.camera.write_text("THIRD1\n")
        self.reader.wait_for(passages=4, bad_rows=0)

    def test_a_fifo_outlives_its_writers(self):
        os.mkfifo(self.camera)
        self.start()
        self.see("SILENT1", sources=[])
        self.see("SILENT2", sources=[])
        self.finish(suspicions=2)

    def test_standard_input_with_no_header(self):
        self.launch(camera="-").process.stdin.write(b"SECRET1\nSECRET2")
        self.reader.process.stdin.close()
        self.reader.wait_for_note("feed has ended")
        self.finish(status=1, passages=0, bad_rows=2)
        self.assertIn("a CSV header with a plate column", self.reader.log.read_text())

    def refusal(self, words, via=None):
        return self.cli(*words, status=2, via=via).stderr.decode()

    def test_refusals(self):
        self.assertIn("--position: a latitude", self.refusal(self.words(position=(95, 0))))
        self.assertIn("folder does not exist", self.refusal(self.words(self.folder / "no/feed")))
        self.assertIn("needs --insecure", self.refusal(self.words(), via=self.flags[:2]))
        self.start()
        self.assertIn("another reader is using", self.refusal(self.words()))
        self.reader.stop()
        self.write(b"\x1f\x8b\x08\x00")
        self.assertIn("is compressed", self.refusal(self.words()))
        self.sql("PRAGMA user_version = 3")
        self.assertIn("from a newer release", self.refusal(self.words()))
