"""The real servers, with TLS, under caps on memory and on descriptors."""

import contextlib
import http.client
import json
import resource
import ssl
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "limits"))

import meter
import tomli
from capped import MIB, PATIENCE, usage_of
from raw_call import field
from toll_site import PROGRAMS, Daemon, self_contained

DESCRIPTORS = 4096
CPU_SECONDS = 1200  # for a runaway

# The clients need more descriptors than the servers have.
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


def run(program, *words):
    argv = [*map(str, [PROGRAMS / program, *words])]
    result = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE)
    if result.returncode != 0:
        raise AssertionError(f"{argv} failed: {result.stderr}")
    return result.stdout


def eventually(holds, what):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.02)


class Identity:
    """What a client trusts, and what it shows, if anything."""

    def __init__(self, ca, *, pem_file=None, api_key=None):
        self.ca, self.pem_file, self.api_key = ca, pem_file, api_key

    @classmethod
    def of_profile(cls, path):
        profile = tomli.loads(self_contained(path))
        pem_file = path.with_name(f"{path.stem}-identity.pem")
        pem_file.write_text(profile["certificate"] + profile["private_key"])
        return cls(profile["ca"], pem_file=pem_file)

    @cached_property
    def tls(self):
        """For misbehaving clients, which spend no time on checking the server."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
        context.set_alpn_protocols(["h2"])
        if self.pem_file:
            context.load_cert_chain(self.pem_file)
        return context


class Server(contextlib.AbstractContextManager):
    def __init__(self, data, program, *words, programs=PROGRAMS, limits=None):
        """`limits` are settings of that section. Without them, all are the defaults."""
        self.profile, self.log = data / "admin.toml", data.with_suffix(".log")
        argv = ["env", f"XDG_STATE_HOME={data.parent / 'state'}"]
        argv += ["prlimit", f"--nofile={DESCRIPTORS}", programs / program, *words, "--data", data]
        argv += ["--threads", 2, "--metrics-listen", "127.0.0.1:0"]
        if limits:
            lines = [f"{name} = {value}\n" for name, value in limits.items()]
            data.with_suffix(".toml").write_text("".join(["[limits]\n", *lines]))
            argv += ["--config", data.with_suffix(".toml")]
        self.has_tls = "--insecure" not in words
        self.daemon = Daemon(argv, self.log)
        self.process, self.address = self.daemon.process, self.daemon.address
        self.port = int(self.address.rpartition(":")[2])
        meter.cap(self.process.pid, CPU_SECONDS)

    def __exit__(self, *_):
        self.daemon.kill()

    @cached_property
    def admin(self):
        return Identity.of_profile(self.profile) if self.has_tls else None

    @cached_property
    def stranger(self):
        return Identity(self.admin.ca)

    @cached_property
    def metrics_address(self):
        def addresses():
            lines = [line for line in self.log.read_text().splitlines() if '"metrics"' in line]
            return [json.loads(line)["address"] for line in lines]

        eventually(addresses, "the log names the port for metrics")
        return addresses()[-1]

    def probe(self):
        return contextlib.closing(http.client.HTTPConnection(self.metrics_address, None, PATIENCE))

    def is_ready(self):
        with self.probe() as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200

    def metric(self, *signs):
        """The sum of the series whose lines have all of these."""
        with self.probe() as connection:
            connection.request("GET", "/metrics")
            lines = connection.getresponse().read().decode().splitlines()
        chosen = [line for line in lines if line[0] != "#" and all(x in line for x in signs)]
        return sum(float(line.split()[-1]) for line in chosen)

    def cpu_seconds(self):
        return usage_of(self.process).cpu_seconds

    def peak_mib(self):
        """Since it was last asked."""
        peak = usage_of(self.process).peak_mib
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")
        return peak

    def is_resting(self):
        """On a busy machine a thread may get no time, so those that want some count too."""
        for _ in range(10):
            for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
                with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                    if (thread / "stat").read_text().rpartition(") ")[2][0] in "RD":
                        return False
            time.sleep(0.01)
        return True


__all__ = [
    "DESCRIPTORS",
    "MIB",
    "PATIENCE",
    "PROGRAMS",
    "Identity",
    "Server",
    "eventually",
    "field",
    "run",
]
