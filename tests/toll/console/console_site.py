"""A toll server with its console, and a plain HTTP client for it."""

import html
import http.client
import re
import subprocess
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from toll_site import PATIENCE, SiteCase


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: str

    def field(self, name):
        return html.unescape(re.search(f'name="{name}" value="([^"]*)"', self.body)[1])


class Visitor:
    """It keeps its cookie, and follows no redirect."""

    def __init__(self, url, tls=None):
        self.url, self.address, self.tls, self.cookie = url, urlsplit(url).netloc, tls, ""

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection(self.address, timeout=PATIENCE, context=self.tls)
        return http.client.HTTPConnection(self.address, timeout=PATIENCE)

    def send(self, path, form=None, method=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        body = urlencode(form) if isinstance(form, dict) else form
        connection = self.connect()
        method = method or ("GET" if form is None else "POST")
        connection.request(method, path, body, {"Cookie": self.cookie, **headers})
        return connection

    def answer(self, connection):
        with connection.getresponse() as response:
            self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0]
            return Answer(response.status, response.headers, response.read().decode())

    def ask(self, path, form=None, **options):
        return self.answer(self.send(path, form, **options))

    def sign_in(self, password, **options):
        return self.ask("/sign-in", {"password": password}, **options)


class ConsoleCase(SiteCase):
    def start_console(self, *words, tls=None):
        self.console = self.serve("--console", "127.0.0.1:0", *words)
        self.url = self.console.process.stdout.readline().decode().split()[-1]
        self.password = self.password_file().read_bytes().decode(errors="replace").strip()
        return Visitor(self.url, tls)

    def signed_in(self, *words, **options):
        visitor = self.start_console(*words, **options)
        self.assertEqual(visitor.sign_in(self.password).status, 303)
        return visitor

    def password_file(self):
        return self.data / "console.password"

    def certificate(self, name, days=90):
        """The flags for a new self-signed certificate."""
        certificate, key = self.folder / f"{name}.crt", self.folder / f"{name}.key"
        request = f"openssl req -x509 -nodes -subj /CN={name} -days {days} -newkey ec".split()
        request += ["-pkeyopt", "ec_paramgen_curve:P-256"]
        names = "subjectAltName=DNS:console.test,IP:127.0.0.1"
        argv = [*request, "-addext", names, "-out", certificate, "-keyout", key]
        subprocess.run(argv, check=True, capture_output=True)
        return ["--console-cert", certificate, "--console-key", key]
