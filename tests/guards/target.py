"""What the misbehaving clients and the tests need to know of either server."""

import contextlib
import tempfile
from collections import namedtuple
from pathlib import Path

from api import Client, rpcs_of
from servers import MIB, eventually, field

Call = namedtuple("Call", "path request")
HEALTH, WATCH = "grpc.health.v1.Health/Check", "grpc.health.v1.Health/Watch"
REFLECT = "grpc.reflection.{}.ServerReflection/ServerReflectionInfo"
FULL = 4 * MIB - 1024  # what a request can hold beside its small fields
MOST_VALUES = 262_000  # and how many values, in all its lists
PAGE = {"page_size": 1000}


def empty_lists(number):
    """One that fills a request, and one that is short enough to be decoded."""
    return [field(number, b"") * count for count in [FULL // 2, MOST_VALUES]]


def expect(found, wanted, what):
    if found != wanted:
        raise AssertionError(f"{what}: {str(found)[:300]}, and not {str(wanted)[:300]}")


class Target(contextlib.ExitStack):
    """A running server with its records, and a credential, `rude`, that is granted everything.

    A subclass gives these methods. `known` says whether the client shows that credential.

      open()                 starts the server, and sets `rude`
      good_callers()         a context with functions, each of which makes calls and checks them
      large_reply(known)     a small Call that gets a large reply
      large_request(known)   the path of an RPC that takes 4 MiB
      empty_fields(known)    Calls that take long to decode
      costly(known)          Calls that take long to answer
      wrong_secrets()        Calls with secrets that the server never gave out, and an API key
    """

    def __init__(self):
        super().__init__()
        self.servers = []
        try:
            self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
            self.open()
        except BaseException:
            self.close()
            raise

    def started(self, server):
        """The last one is the target, and any other is behind it."""
        self.server = self.enter_context(server)
        self.servers.append(server)
        eventually(server.is_ready, "the server is ready")
        self.rpcs = rpcs_of(server)

    def encoded(self, requests):
        """Calls, from a list of encoded requests for each RPC."""
        return [Call(self.rpcs[name].path, each) for name in requests for each in requests[name]]

    def client(self, identity):
        return Client(self.server.address, identity, self.rpcs)

    def call(self, name, /, **fields):
        return Call(self.rpcs[name].path, self.rpcs[name].encode(**fields))

    def cpu_seconds(self):
        return sum(server.cpu_seconds() for server in self.servers)

    def is_resting(self):
        return all(server.is_resting() for server in self.servers)

    def check_health(self):
        expect(self.server.process.poll(), None, "the server's exit status")
        with self.client(self.server.stranger) as newcomer:
            expect(newcomer.is_healthy(), True, "health")
            next(newcomer.start(REFLECT.format("v1alpha"), field(7, "")))
        expect(self.server.is_ready(), True, "/readyz")
