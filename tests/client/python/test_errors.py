import pickle
import socket
import sys
from datetime import datetime

from harness import Case, run

import pairgate
from pairgate import Client, Code, ServiceError, TokenTerms, VerifyItem, Wallet, ibe


class Errors(Case):
    def failure(self, call, *arguments):
        with self.assertRaises(ServiceError) as caught:
            call(*arguments)
        # As a pool of processes would pass it on.
        error = pickle.loads(pickle.dumps(caught.exception))
        return error.code, error.reason

    def test_a_refusal_has_its_code_and_reason(self):
        self.assertEqual(
            self.failure(self.client.sign, "none", b""), (Code.NOT_FOUND, "KEY_NOT_FOUND")
        )
        name = self.new_key("token", terms=TokenTerms(quota=2))
        self.assertEqual(
            self.failure(Wallet(self.folder / "wallet").issue, self.client, name, 3),
            (Code.RESOURCE_EXHAUSTED, "QUOTA_EXCEEDED"),
        )

    def test_a_server_that_is_absent_or_silent_gives_no_reason(self):
        with socket.socket() as port:
            port.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{port.getsockname()[1]}"
            absent = Client(address, insecure=True)
            self.assertEqual(self.failure(absent.get_key, "a"), (Code.UNAVAILABLE, ""))
            port.listen()
            silent = Client(address, insecure=True, connect_timeout=float("inf")).with_timeout(0.1)
            self.assertEqual(self.failure(silent.get_key, "a"), (Code.DEADLINE_EXCEEDED, ""))

    def test_what_is_no_wallet_is_left_alone(self):
        notes = self.file("some notes\n" * 100)
        for path in notes, self.folder, self.folder / "no" / "wallet", "":
            self.assertRaises(pairgate.WalletError, Wallet, path)
        self.assertRaises(pairgate.WalletError, Wallet, self.folder / "new", create=False)
        self.assertEqual(list(self.folder.iterdir()), [notes])
        self.assertEqual(notes.read_text(), "some notes\n" * 100)

    def test_a_bad_argument_is_a_type_or_value_error_that_quotes_no_secret(self):
        client, wallet, secret = self.client, Wallet(self.folder / "wallet"), "5ec2e7"
        name = self.new_key("ibe")
        master, key = client.master_key(name), client.extract_key(name, "ann")
        address = self.server.address
        wrong_types = [
            lambda: Client(address, api_key=secret, ca=5),
            lambda: Client(address, connect_timeout="5"),
            lambda: client.sign(name, secret),
            lambda: client.sign(name, b"", version=-1),
            lambda: client.sign_batch(name, b"one message"),
            lambda: client.verify({"signature": b""}),
            lambda: pairgate.verify(VerifyItem(signature="ab")),
            lambda: client.redeem(name, secret, "sixteen letters!"),
            lambda: client.redeem(name, None, bytes(16)),
            lambda: client.create_key("a", "token", terms={"quota": 1}),
            lambda: client.create_key("a", "token", terms=TokenTerms(window=86_400)),
            lambda: wallet.issue(name, client, 1),
            lambda: wallet.take_many(name, 1.5),
            lambda: Wallet(self.folder / "wallet", clock=lambda: 0),
            lambda: ibe.encrypt(master, "ann", secret),
            lambda: ibe.encrypt(master, "ann", None),
            lambda: ibe.encrypt(master, "ann", b"", secret),
            lambda: ibe.encrypt(key, "ann", b""),
            lambda: ibe.decrypt(master, b""),
            lambda: ibe.IdentityKey(key.encoding),
            lambda: ibe.IdentityKey.decode(secret),
        ]
        wrong_values = [
            lambda: Client(address, insecure=True, api_key=secret),
            lambda: Client(address, profile=self.folder / "none"),
            lambda: Client(address, connect_timeout=0),
            lambda: pairgate.verify_batch([]),
            lambda: client.verify_batch([]),
            lambda: client.redeem_batch(name, []),
            lambda: client.redeem(name, secret, bytes(15)),
            lambda: client.create_key("a", "tokens"),
            lambda: client.create_key("a", "token", suite="g3"),
            lambda: client.rotate_key("a", terms=TokenTerms(start_time=datetime(2100, 1, 1))),
            lambda: wallet.issue(client, name, -1),
            lambda: Wallet.restore(self.folder / "again", secret, client),
            lambda: Wallet(self.folder / "cut\0short"),
            lambda: pairgate.Token.parse(secret),
            lambda: ibe.encrypt(master, "", b""),
        ]
        for kind, calls in (TypeError, wrong_types), (ValueError, wrong_values):
            for call in calls:
                with self.subTest(line=call.__code__.co_firstlineno):
                    with self.assertRaises(kind) as caught:
                        call()
                    self.assertNotIn(secret, str(caught.exception))


class Processes(Case):
    def python(self, program):
        start = f"import pairgate\nclient = pairgate.Client({self.server.address!r}, insecure=True)"
        result = run([sys.executable, "-B", "-c", start + program])
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.decode()

    def test_a_fork_is_refused_a_client_and_leaves_its_parents_working(self):
        output = self.python("""
import os, signal
client.create_key("forked", "sign")
if os.fork() == 0:
    signal.alarm(60)
    try:
        client.get_key("forked")
    except RuntimeError as error:
        print(error)
else:
    print(os.wait()[1], client.get_key("forked").name)
""")
        self.assertRegex(output, "^this process was forked .*\n0 forked\n$")

    def test_the_interpreter_exits_while_daemon_threads_are_in_calls(self):
        self.python("""
import threading
client.create_key("busy", "ibe")
master = client.master_key("busy")
busy = threading.Barrier(4)

def repeat(call):
    call()
    busy.wait()
    while True:
        call()

for call in (
    lambda: pairgate.verify(pairgate.VerifyItem(signature=b"")),
    lambda: pairgate.ibe.encrypt(master, "ann", bytes(1 << 20)),
    lambda: client.get_key("busy"),
):
    threading.Thread(target=repeat, args=[call], daemon=True).start()
busy.wait()
""")
