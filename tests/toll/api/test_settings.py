"""The settings file of pairgate-toll's server commands."""

from toll_site import SiteCase


class SettingsTest(SiteCase):
    def save(self, text):
        file = self.folder / "toll.toml"
        file.write_text(text)
        return file

    def refusal(self, *words):
        return self.cli(*words, status=2, via=[]).stderr.decode()

    def test_the_file_holds_every_setting_and_flags_beat_it(self):
        file = self.save(f"""
            version = 1
            data = "from-file"
            listen = "127.0.0.1:1"
            insecure = true
            threads = 1
            roles = ["verify", "payment"]
            pairgated.server = "{self.signer.address}"
            console.listen = "127.0.0.1:0"
            log.format = "text"
        """)
        server = self.daemon("pairgate-toll", "serve", "--config", file)
        self.assertNotEqual(server.address, "127.0.0.1:1")
        self.assertIn(b"console on http://127.0.0.1:", server.process.stdout.readline())
        status = self.rows("status", via=["--server", server.address, "--insecure"])
        self.assertEqual(status[0]["problems"], [])
        self.assertTrue((self.folder / "from-file/audit-payment-verify.jsonl").exists())

        with_tls = self.refusal("serve", "--config", file, "--insecure=false")
        self.assertIn("say how to reach pairgated", with_tls)

        self.cli("backup", self.folder / "copy", "--config", file, via=[])
        self.assertTrue((self.folder / "copy/books.db").exists())

    def test_a_mistake_is_named_with_its_line_and_makes_nothing(self):
        for text, cause in [
            ("\nrole = []", 'line 3: unknown setting "role"; did you mean "roles"?'),
            ("roles = ['toll']", "is not registration"),
            ("roles = []", "is not registration"),
            ("console.certificate = 'a'", 'needs "console.listen"'),
            ("tls.certificate = 'a'", 'needs "tls.private_key"'),
            ("[wrapping]\nkey_file = 'a'\npassphrase_file = 'b'", "both set"),
            ("insecure = true\nlisten = '0.0.0.0:0'", "loopback"),
        ]:
            file = self.save("data = 'new'\n" + text)
            self.assertIn(cause, self.refusal("serve", "--config", file))
        self.assertIn("--data is required", self.refusal("serve"))
        self.assertIn("needs --tls-key", self.refusal("serve", "--tls-cert", "a"))
        self.assertFalse((self.folder / "new").exists())
