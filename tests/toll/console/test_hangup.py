"""SIGHUP, as logrotate or a closed terminal sends it, to both servers and the console."""

import json
import signal
import socket
import ssl
import subprocess
import time

from console_site import ConsoleCase, Visitor
from toll_site import PATIENCE, PROGRAMS

NOTE = "SIGHUP: reopening the logs and reloading the certificates"


def shown_by(address):
    """The certificate that a new connection gets, in DER."""
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2", "http/1.1"])
    with context.wrap_socket(socket.create_connection(address.split(":"), PATIENCE)) as secure:
        return secure.getpeercert(binary_form=True)


class Hangup(ConsoleCase):
    tls = True

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def programs(self):
        toll = ["pairgate-toll", "serve", "--pairgated-profile", self.folder / "keys/admin.toml"]
        return {"pairgate": ["pairgated"], "pairgate-toll": toll}

    def test_the_logs_are_reopened_and_a_new_certificate_is_shown(self):
        changes = {
            "pairgate": ["key", "create", "after", "--purpose", "sign"],
            "pairgate-toll": ["readers", "add", "after", "--out", self.folder / "after.toml"],
        }
        self.server.kill()
        for client, program in self.programs().items():
            data = self.folder / f"{client}-data"
            _, certificate, _, key = self.certificate(client)
            files = ["--tls-cert", certificate, "--tls-key", key]
            server = self.daemon(*program, "--data", data, *files)
            logs = [server.log, data / "audit.jsonl"]
            for log in logs:
                log.rename(log.with_suffix(".1"))
            server.process.send_signal(signal.SIGHUP)

            self.until(lambda logs=logs: all(log.exists() for log in logs))
            self.until(lambda log=server.log: NOTE in log.read_text())
            self.assertNotIn(NOTE, server.log.with_suffix(".1").read_text())
            flags = ["--profile", data / "admin.toml"]
            subprocess.run(
                [PROGRAMS / client, *flags, *changes[client]], check=True, capture_output=True
            )
            self.assertEqual(json.loads(logs[1].read_text().splitlines()[-1])["outcome"], "ok")

            self.certificate(client)
            server.process.send_signal(signal.SIGHUP)
            wanted = ssl.PEM_cert_to_DER_cert(certificate.read_text())
            self.until(lambda at=server.address, wanted=wanted: shown_by(at) == wanted)

    def test_a_log_is_not_reopened_through_a_link(self):
        log, other = self.signer.log, self.folder / "other"
        moved = log.rename(log.with_suffix(".1"))
        log.symlink_to(other)
        self.signer.process.send_signal(signal.SIGHUP)
        self.until(lambda: "cannot open the log anew" in moved.read_text())
        self.assertFalse(other.exists())

    def test_it_ends_no_server_while_that_starts_or_stops(self):
        for name, (program, *words) in self.programs().items():
            data, output = self.folder / f"{name}-data", self.folder / f"{name}.out"
            argv = [PROGRAMS / program, *words, "--data", data, "--listen", "127.0.0.1:0"]
            with output.open("w") as file:
                process = subprocess.Popen(argv, stdout=file, stderr=file)
            self.addCleanup(process.wait)
            self.addCleanup(process.kill)

            def has_ended(process=process):
                process.send_signal(signal.SIGHUP)
                return process.poll() is not None

            # Making the folder is the first thing that a server does.
            self.until(data.exists)
            self.until(lambda file=output: has_ended() or "listening on" in file.read_text())
            self.assertIsNone(process.poll(), output.read_text())
            process.terminate()
            self.until(has_ended)
            self.assertEqual(process.returncode, 0, output.read_text())

    def test_the_console_takes_up_a_renewed_certificate_and_keeps_it_over_a_broken_one(self):
        flags = self.certificate("console", days=10)
        visitor = self.signed_in(*flags, tls=ssl.create_default_context(cafile=flags[1]))
        self.assertIn("Expires soon", visitor.ask("/keys").body)

        self.certificate("console")
        renewed = ssl.PEM_cert_to_DER_cert(flags[1].read_text())
        visitor.tls = ssl.create_default_context(cafile=flags[1])
        self.console.process.send_signal(signal.SIGHUP)
        self.until(lambda: shown_by(visitor.address) == renewed)
        self.until(lambda: "Expires soon" not in visitor.ask("/keys").body)
        self.assertEqual(visitor.ask("/keys").status, 200)

        flags[3].write_text("half written")
        self.console.process.send_signal(signal.SIGHUP)
        self.until(lambda: "console's TLS files are unusable" in self.console.log.read_text())
        self.assertEqual(Visitor(self.url, visitor.tls).ask("/sign-in").status, 200)
