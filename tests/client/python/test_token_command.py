import json
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import PATIENCE, PROGRAMS, Case, Server, command, run
from proxy import LossyProxy

import pairgate

CONTEXT = "0123456789abcdef" * 2


class TokenCommand(Case):
    def setUp(self):
        self.name = self.new_key("token")
        self.wallet = ["--wallet", self.folder / "wallet"]

    def issuing(self, count):
        return "token", "issue", self.name, "--count", count, *self.wallet

    def take(self, count, *flags, **options):
        result = self.cli(
            "token", "take", self.name, "--count", count, *self.wallet, *flags, **options
        )
        return result.stdout.decode().split()

    def outcomes(self, *words, **options):
        rows = self.rows("token", "redeem", self.name, *words, **options)
        return ["repeat" if row["repeat"] else row["outcome"] for row in rows]

    def kill_before_reply(self, method, *words):
        with LossyProxy(self.server, method, close=False) as proxy:
            process = self.start(command(*proxy.flags, *words))
            self.assertTrue(proxy.caught.wait(PATIENCE))
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)

    def test_a_client_killed_after_its_charge_resumes_with_every_token(self):
        self.kill_before_reply("/IssueTokens", *self.issuing(50))
        self.assertEqual(self.charged(self.name), 50)
        self.assertEqual(self.take(1, status=1), [])

        self.assertEqual(
            self.rows(*self.issuing(50)), [{"key_name": self.name, "issued": 50, "ready": 50}]
        )
        self.assertEqual([row["issued"] for row in self.rows("token", "usage", self.name)], [50])
        self.assertEqual(self.redeem_all(self.name, self.take(50)), 50 * ["accepted"])

    def test_a_lost_success_is_repeated_for_its_own_context_only(self):
        tokens = self.file("\n".join(self.new_tokens(self.name, 3)))
        self.kill_before_reply("Redeem", "token", "redeem", self.name, tokens, "--context", CONTEXT)
        self.assertEqual(self.outcomes(tokens, "--context", CONTEXT), 3 * ["repeat"])
        for other in ["--context", CONTEXT[::-1]], []:
            self.assertEqual(self.outcomes(tokens, *other, status=1), 3 * ["already_spent"])

    def test_a_run_that_fails_midway_gives_its_context(self):
        rows = "".join(json.dumps({"token": each}) + "\n" for each in self.new_tokens(self.name, 2))
        first = rows.splitlines(keepends=True)[0].encode()
        process = self.start(
            command(*self.server.flags, "token", "redeem", self.name, "-"),
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        process.stdin.write(first)
        process.stdin.flush()
        self.assertEqual(process.stdout.readline(), b"line 1: accepted\n")
        _, errors = process.communicate(b"{broken", PATIENCE)
        self.assertEqual(process.returncode, 2)
        context = re.search(r"--context (\w+)", errors.decode())[1]
        self.assertEqual(
            self.outcomes(self.file(rows), "--context", context), ["repeat", "accepted"]
        )

    def test_a_token_that_is_in_a_file_twice_is_accepted_once(self):
        [token] = self.new_tokens(self.name, 1)
        lines = f"{token}\nnot a token\n0x{token.upper()}\n".encode()
        self.assertEqual(
            self.outcomes("-", stdin=lines, status=1), ["accepted", "invalid", "already_spent"]
        )
        self.assertEqual(self.outcomes("--token", token, status=1), ["already_spent"])

    def test_processes_on_one_wallet_hand_out_no_token_twice(self):
        def get(_):
            self.cli(*self.issuing(20))
            return [token for _ in range(4) for token in self.take(5)]

        with ThreadPoolExecutor(4) as pool:
            tokens = [token for some in pool.map(get, range(4)) for token in some]
        self.assertEqual(self.redeem_all(self.name, tokens), 80 * ["accepted"])
        self.assertEqual(self.charged(self.name), 80)

    def test_a_deleted_wallet_comes_back_from_its_seed(self):
        self.cli(*self.issuing(3))
        seed = self.cli("token", "seed", *self.wallet).stdout.decode().strip()
        old = self.take(3)
        self.wallet[1].unlink()
        restore = "token", "restore", *self.wallet, "--seed-file"
        mistyped = seed[:9] + ("1" if seed[9] == "0" else "0") + seed[10:]
        self.refused(*restore, self.file(mistyped), saying="seed")
        self.assertFalse(self.wallet[1].exists())

        [balance] = self.rows(*restore, self.file(f"\ufeff{seed.upper()}\r\n"))
        self.assertEqual((balance["ready"], balance["possibly_spent"]), (0, 3))
        self.cli(*self.issuing(2))
        new = self.take(3, status=1)
        self.assertCountEqual(self.take(3, "--possibly-spent"), old)
        self.assertEqual(self.redeem_all(self.name, old + new), 5 * ["accepted"])

    def test_token_files_are_read_as_people_save_them(self):
        forms = {
            "upper case": "{A}\n{B}",
            "0x and spaces": " 0x{a} \n\n\t0X{B}\n",
            "BOM and CRLF": "\ufeff{a}\r\n{b}\r\n\r\n",
            "quoted": '"{a}"\n"{b}"\n',
            "empty cells": "{a};;\n;;\n{b},\n",
            "one column": "Token\n{a}\n{b}\n",
            "CSV": "\ufeffSpent today;\r\nID;Token\r\n1;{a}\r\n;\r\n2;0x{B}\r\n",
            "JSON Lines": '{{"id": 1, "token": "{a}"}}\r\n{{"token": "0x{B}"}}\r\n',
            "JSON array": '[\n{{"token": "{a}"}},\n{{"token": "{b}"}}\n]',
        }
        tokens = iter(self.new_tokens(self.name, 4 * len(forms)))
        for form, text in forms.items():
            for encoding in "utf-8", "utf-16":
                with self.subTest(form, encoding=encoding):
                    a, b = next(tokens), next(tokens)
                    content = text.format(a=a, b=b, A=a.upper(), B=b.upper())
                    if encoding == "utf-16":
                        content = content.removeprefix("\ufeff")
                    file = self.file(content.encode(encoding))
                    self.assertEqual(self.outcomes(file), 2 * ["accepted"])

    def test_an_export_verifies_and_redeems_and_takes_nothing(self):
        for suite in "g1-basic", "rsa":
            self.name = self.new_key("token", suite=suite)
            self.wallet[1] = self.folder / self.name
            self.cli(*self.issuing(3))
            self.take(1)
            export = self.cli("token", "export", *self.wallet).stdout
            self.cli("verify", "--local", "-", stdin=export)
            self.assertEqual(self.outcomes("-", stdin=export), 2 * ["accepted"])
            self.assertEqual(len(self.rows("token", "export", "--all", *self.wallet)), 3)
            [balance] = pairgate.Wallet(self.wallet[1]).balance()
            self.assertEqual((balance.ready, balance.taken), (2, 1))

    def test_bad_usage_is_named(self):
        redeem = "token", "redeem", self.name
        self.refused(*redeem, saying="give FILE or --token")
        self.refused(*redeem, self.file("\n"), saying="no tokens|empty")
        self.refused(*redeem, "--token", "ab", "--context", "abcd", saying="32 hex digits")
        self.refused(*self.issuing("-1"), saying="--count")
        self.refused("token", "balance", *self.wallet, saying="no such file")
        create = "key", "create", "new", "--purpose", "token"
        self.refused(*create, "--window", "30", saying="length of time")
        self.refused(*create, "--renew", "--no-renew", saying="excludes")

    def test_a_restored_server_takes_its_list_back_and_redeems_when_told(self):
        data, backup, saved = (self.folder / each for each in ("data", "backup", "list"))

        def serve():
            self.server = Server(data)
            self.addCleanup(self.server.stop)

        def offline(action):
            result = run([PROGRAMS / "pairgated", action, backup, "--data", data])
            self.assertEqual(result.returncode, 0, result.stderr)

        serve()
        self.cli("key", "create", self.name, "--purpose", "token", "--window", "48h")
        offline("backup")
        self.cli("key", "rotate", self.name, "--quota", 7, "--no-renew")
        self.cli(*self.issuing(1))
        keys = self.rows("token", "keys", *self.wallet, "--out", saved)
        self.assertEqual([(key["quota"], key["renew"]) for key in keys], [(0, True), (7, False)])
        self.server.stop()
        for lost in data.glob("pairgate.db*"):  # or the restore would keep its list
            lost.unlink()
        offline("restore")
        serve()

        self.refused(*self.issuing(1), status=1, saying="take the list back")
        self.assertEqual(self.rows("token", "take-back", saved), [{"added": 1}])
        self.assertEqual(self.rows("token", "head"), self.rows("token", "head", *self.wallet))
        spend = "--token", *self.take(1)
        self.refused("token", "resume", self.name, saying="--yes")
        self.assertEqual(self.outcomes(*spend, status=3), ["suspended"])
        self.cli("token", "resume", self.name, "--yes")
        self.assertEqual(self.outcomes(*spend), ["accepted"])
