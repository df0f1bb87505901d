from makers.tokens import CONTEXT, SUITES, client_of, open_wallet
from workshop import Workshop, for_each_sample


class TokenChecks:
    def redeem(self, name, *words, **options):
        rows = self.pairgate("token", "redeem", name, *words, **options)
        return [(row["outcome"], row["repeat"]) for row in rows]

    def test_the_server_and_the_wallet_show_what_they_did(self):
        self.start_signer()
        self.assert_same_views(self.pairgate)

    def test_a_spent_token_stays_spent_and_another_is_accepted_once(self):
        self.start_signer()
        for name in SUITES:
            spent, unspent = f"{name}-spent.token", f"{name}-unspent.token"
            self.assertEqual(self.redeem(name, spent, status=1), [("already_spent", False)])
            self.assertEqual(self.redeem(name, spent, "--context", CONTEXT), [("accepted", True)])
            self.assertEqual(self.redeem(name, unspent), [("accepted", False)])
            self.assertEqual(self.redeem(name, unspent, status=1), [("already_spent", False)])

    def test_the_wallet_gives_its_tokens_and_gets_the_rest_of_its_quota(self):
        import pairgate

        self.start_signer()
        wallet, client = open_wallet(self.folder / "wallet.db"), client_of(self.signer)
        for name in SUITES:
            wallet.issue(client, name, 2)
            with self.assertRaisesRegex(pairgate.Error, "quota"):
                wallet.issue(client, name, 1)
            tokens = "\n".join(token.text for token in wallet.take_many(name, 9)).encode()
            self.assertEqual(self.redeem(name, "-", stdin=tokens), [("accepted", False)] * 5)

    def test_the_seed_gives_the_same_tokens(self):
        self.start_signer()
        self.pairgate("token", "restore", "--seed-file", "wallet.seed", "--wallet", "new.db")
        restored = self.pairgate("token", "export", "--all", "--wallet", "new.db")
        recorded = self.record["views"]["token export --all --wallet wallet.db"]
        self.assertEqual(len(restored), 10)
        self.assertEqual({row["token"] for row in restored}, {row["token"] for row in recorded})


@for_each_sample("tokens")
class Tokens(TokenChecks, Workshop):
    def test_the_backup_takes_the_list_back_and_has_the_spends(self):
        (self.folder / "keys/pairgate.db").unlink()
        self.program("pairgated", "restore", "backup.db", "--data", "keys")
        self.start_signer()
        self.assertEqual(self.pairgate("token", "take-back", "keys.list")[0]["added"], 1)
        head = self.pairgate("token", "head")[0]["head"]
        self.assertEqual(head, self.record["views"]["token head"][0]["head"])
        for name in SUITES:
            spent, unspent = f"{name}-spent.token", f"{name}-unspent.token"
            self.assertEqual(self.redeem(name, unspent, status=3), [("suspended", False)])
            self.pairgate("token", "resume", name, "--yes")
            self.assertEqual(self.redeem(name, unspent), [("accepted", False)])
            self.assertEqual(self.redeem(name, spent, status=1), [("already_spent", False)])

    def test_the_backup_undoes_nothing_in_the_database_that_came_after_it(self):
        said = self.run_program("pairgated", "restore", "backup.db", "--data", "keys").stdout
        self.assertIn(b"suspends and holds nothing", said)
        self.start_signer()
        self.assert_same_views(self.pairgate)
