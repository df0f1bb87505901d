"""A server with token keys and spends, and its backup; a wallet and its seed; tokens and a list."""

from datetime import datetime, timezone

from workshop import DAWN, Workshop

SUITES = {"bls": "g1-basic", "rsa": "rsa"}
CONTEXT = "5a" * 16


def open_wallet(file, seconds=DAWN):
    import pairgate

    return pairgate.Wallet(file, clock=lambda: datetime.fromtimestamp(seconds, timezone.utc))


def client_of(server):
    import pairgate

    return pairgate.Client(server.address, insecure=True)


class Maker(Workshop):
    """Each key has issued five tokens. Two have left the wallet, and one of those is spent."""

    def make(self):
        self.start_signer()
        wallet = open_wallet(self.folder / "wallet.db")
        for name, suite in SUITES.items():
            terms = ["--suite", self.only_suite or suite, "--cap", 1000, "--quota", 7, "--no-renew"]
            self.pairgate("key", "create", name, "--purpose", "token", *terms)
            for count in 3, 2:
                wallet.issue(client_of(self.signer), name, count)
            for state in "spent", "unspent":
                (self.folder / f"{name}-{state}.token").write_text(wallet.take(name).text + "\n")
            self.pairgate("token", "redeem", name, f"{name}-spent.token", "--context", CONTEXT)
        self.pairgate("key", "rotate", "bls")
        self.pairgate("key", "create", "mail", "--purpose", "ibe")
        grant = ["--grant", "ibe.extract:mail:*@example.org", "--grant", "tokens.issue:bls"]
        self.pairgate("caller", "create", "holder", *grant, "--quota", 9)
        self.program("pairgated", "backup", "backup.db", "--data", "keys")

        # The list and the database are one entry ahead of the backup.
        self.pairgate("key", "create", "later", "--purpose", "token", "--no-renew")
        self.pairgate("token", "keys", "--out", "keys.list")
        seed = self.program("pairgate", "token", "seed", "--wallet", "wallet.db")
        (self.folder / "wallet.seed").write_bytes(seed)
        self.record_views(
            self.pairgate,
            *("key list", "caller get holder", "token keys", "token head"),
            *(f"token usage {name}" for name in SUITES),
            *(f"token {view} --wallet wallet.db" for view in ["keys", "head", "export --all"]),
        )
        self.stop(self.signer)
        self.keep("keys/pairgate.db", *self.wrapping_keys, "*.db", "*.token", "*.seed", "*.list")
