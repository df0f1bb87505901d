import io
import os
import subprocess
import sys

from harness import Case, command

import pairgate
from pairgate import ibe

PLAINTEXT = os.urandom(200_000)  # several chunks

# A child's peak starts at its parent's, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


class IbeCommand(Case):
    tls = True

    def setUp(self):
        self.name = self.new_key("ibe")
        self.sealed, self.key, self.out = (self.folder / each for each in ("sealed", "key", "out"))
        self.encrypt = "ibe", "encrypt", "--key", self.name, "--to", "ann@a.example"
        self.cli(*self.encrypt, self.file(PLAINTEXT), "-o", self.sealed)
        self.cli("ibe", "extract", self.name, "--identity", "ann@a.example", "-o", self.key)

    def caller(self, name, grant):
        profile = self.folder / f"{name}.toml"
        self.cli("caller", "create", name, "--grant", grant)
        self.cli("caller", "credential", name, "--out", profile)
        return ["--profile", profile]

    def test_a_caller_gets_the_keys_of_its_own_identities_only(self):
        sender = self.caller("sender", f"ibe.encrypt:{self.name}")
        ann = self.caller("ann", f"ibe.extract:{self.name}:*@a.example")
        bob = self.caller("bob", f"ibe.extract:{self.name}:bob@a.example,*@b.example")
        sealed = self.cli(*self.encrypt, "-", stdin=PLAINTEXT, via=sender).stdout
        self.assertEqual(self.cli("ibe", "decrypt", "-", stdin=sealed, via=ann).stdout, PLAINTEXT)
        for other in sender, bob:
            self.refused(
                "ibe",
                "decrypt",
                self.file(sealed),
                "-o",
                self.out,
                via=other,
                status=3,
                saying="grant",
            )
            self.assertFalse(self.out.exists())

        client = pairgate.Client(profile=bob[1])
        self.assertEqual(client.extract_key(self.name, "x@b.example").identity, "x@b.example")
        for name, identity in (self.name, "x@b.example.org"), (self.new_key("ibe"), "x@b.example"):
            with self.assertRaises(pairgate.ServiceError) as caught:
                client.extract_key(name, identity)
            self.assertIs(caught.exception.code, pairgate.Code.PERMISSION_DENIED)

    def test_a_caller_that_may_only_decrypt_opens_any_size_and_gets_no_key(self):
        reader = self.caller("reader", f"ibe.decrypt:{self.name}:ann@a.example")
        client = pairgate.Client(profile=reader[1])
        large, data = PLAINTEXT * 25, ("--associated-data", "memo")  # more than a request holds
        sealed = self.cli(*self.encrypt, "-", *data, stdin=large).stdout
        file, decrypt = self.file(sealed), ("ibe", "decrypt", *data)
        for source in "-", file:
            self.assertTrue(self.cli(*decrypt, source, stdin=sealed, via=reader).stdout == large)
        (row,) = self.rows(*decrypt, file, "-o", self.out, via=reader)
        self.assertTrue(self.out.read_bytes() == large)
        self.assertEqual(row["identity"], "ann@a.example")
        self.assertEqual(row["public_key"], self.client.master_key(self.name).public_key.hex())

        ann, sink = (self.name, "ann@a.example"), io.BytesIO()
        self.assertTrue(client.decrypt(*ann, sealed, b"memo") == large)
        client.decrypt_stream(*ann, io.BytesIO(sealed), sink, b"memo")
        self.assertTrue(sink.getvalue() == large)
        self.assertRaises(pairgate.DecryptionError, client.decrypt, *ann, sealed)
        self.assertRaises(pairgate.ServiceError, client.extract_key, *ann)

        for damaged in sealed[:-1], sealed[:100] + bytes([sealed[100] ^ 1]) + sealed[101:]:
            self.refused(*decrypt, "-", stdin=damaged, via=reader, status=1, saying="changed")
        for_bob = self.cli(*self.encrypt[:-1], "bob", "-", *data).stdout
        self.refused(*decrypt, "-", stdin=for_bob, via=reader, status=3, saying="ibe.decrypt")
        relabelled = for_bob.replace(b"\0\3bob", b"\0\15ann@a.example", 1)
        self.refused(*decrypt, "-", stdin=relabelled, via=reader, status=1, saying="changed")

    def test_the_command_and_the_package_read_each_others_files(self):
        master = self.cli("ibe", "master", self.name).stdout.decode()
        key = ibe.IdentityKey.decode(bytes.fromhex(self.key.read_text()))
        data = "--associated-data", "memo"
        saved = self.file("\ufeff" + master.upper().replace("\n", "\r\n"))
        sealed = self.cli(
            "ibe", "encrypt", "-", "--master-file", saved, "--to", key.identity, *data, stdin=b"one"
        )
        self.assertEqual(ibe.decrypt(key, sealed.stdout, b"memo"), b"one")

        sealed = ibe.encrypt(
            ibe.MasterKey.decode(bytes.fromhex(master)), key.identity, b"two", b"memo"
        )
        self.cli("ibe", "decrypt", self.file(sealed), "--key-file", self.key, *data, "-o", self.out)
        self.assertEqual(self.out.read_bytes(), b"two")
        self.assertEqual([each.stat().st_mode & 0o077 for each in (self.key, self.out)], [0, 0])

    def test_a_failure_leaves_no_file_and_prints_nothing(self):
        whole = self.sealed.read_bytes()
        other = self.file(self.client.extract_key(self.name, "bob").encoding.hex())
        last_chunk = len(PLAINTEXT) % 65_536 + 16

        def changed(at):
            return whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]

        for fault, key, content in (
            ("wrong key", other, whole),
            ("changed header", self.key, changed(100)),
            ("changed end", self.key, changed(len(whole) - 20)),
            ("cut in a chunk", self.key, whole[:-1]),
            ("cut between chunks", self.key, whole[:-last_chunk]),
            ("empty", self.key, b""),
        ):
            with self.subTest(fault):
                file = self.file(content)
                before = set(self.folder.iterdir())
                for words in [file, "-o", self.out], [file], ["-"]:
                    self.refused(
                        "ibe",
                        "decrypt",
                        "--key-file",
                        key,
                        *words,
                        stdin=content,
                        status=1,
                        saying="^pairgate: ",
                    )
                self.assertEqual(set(self.folder.iterdir()), before)

    def test_a_file_is_replaced_only_by_force_and_on_success(self):
        out = self.file("precious")
        decrypt = "ibe", "decrypt", self.sealed, "--key-file", self.key, "-o", out
        self.refused(*decrypt, saying="--force")
        self.cli(*decrypt, "--force", "--associated-data", "wrong", status=1)
        self.assertEqual(out.read_text(), "precious")
        self.cli(*decrypt, "--force")
        self.assertEqual(out.read_bytes(), PLAINTEXT)

    def peak_kib(self, size):
        """Of encryption and of decryption, in one pipeline."""
        last = self.start(["head", "-c", str(size), "/dev/zero"])
        stages = []
        for words in self.encrypt, ("ibe", "decrypt", "--key-file", self.key):
            argv = [sys.executable, "-S", "-c", MEASURE, *command(*self.server.flags, *words, "-")]
            with last.stdout as source:
                last = self.start(argv, stdin=source, stderr=subprocess.PIPE)
            stages.append(last)
        self.assertEqual(sum(map(len, iter(last.stdout.read1, b""))), size)
        return [int(stage.stderr.read().split()[-1]) for stage in stages]

    def test_memory_does_not_grow_with_a_pipes_length(self):
        for small, large in zip(self.peak_kib(1000), self.peak_kib(200_000_000), strict=True):
            self.assertLess(large, small + 20_000)
