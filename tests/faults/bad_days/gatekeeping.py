"""Tokens that are spent and offered again, and callers who are revoked and call again."""

import contextlib
import hashlib
import itertools

import pairgate
from bad_days.servers import TRY_FOR, run

KEY = "tickets"


def name_of(token):
    return hashlib.sha256(token.encode()).hexdigest()[:16]


class Gatekeeping:
    def __init__(self, site, history, chance):
        self.gate, self.folder, self.history, self.chance = site.gate, site.folder, history, chance
        self.wallet = pairgate.Wallet(site.folder / "wallet.db")
        self.numbers, self.spent, self.callers, self.revoked = itertools.count(1), [], [], []
        self.client().create_key(KEY, "token")
        self.client().create_key("notary", "sign")

    def client(self, caller=None, **options):
        """A new one, which does not wait out an earlier connection's failures."""
        profile = self.folder / f"{caller}.toml" if caller else self.gate.data / "admin.toml"
        return pairgate.Client(profile=profile, **options)

    def work(self):
        client, count = self.client(), self.chance.randint(1, 20)
        self.wallet.issue(client, KEY, count)
        fresh = [token.text for token in self.wallet.take_many(KEY, count)]
        self.offer(client, fresh, is_fresh=True)
        self.spent += fresh

        name = f"caller-{next(self.numbers)}"
        self.gate.rows("caller", "create", name, "--grant", "sign:*")
        admin = ["--profile", self.gate.data / "admin.toml"]
        run("pairgate", *admin, "caller", "credential", name, "--out", self.folder / f"{name}.toml")
        self.history.add("call", caller=name, served=self.is_served(name))
        self.callers.append(name)
        if len(self.callers) > 2:
            self.revoke(self.callers.pop(self.chance.randrange(2)))

    def revoke(self, name):
        if any(row["name"] == name for row in self.gate.rows("caller", "list")):
            self.gate.rows("caller", "delete", name)
        self.revoked.append(name)
        self.history.add("revoked", caller=name)

    def offer(self, client, tokens, *, is_fresh=False):
        results = client.redeem_batch(KEY, [(token, pairgate.new_context()) for token in tokens])
        outcomes = {}
        for token, result in zip(tokens, results, strict=True):
            outcomes.setdefault(str(result.outcome), []).append(name_of(token))
        self.history.add("offered", fresh=is_fresh, outcomes=outcomes)

    def is_served(self, caller, **options):
        try:
            return bool(self.client(caller, **options).sign("notary", b"").signature)
        except pairgate.ServiceError:
            return False

    def try_everything_again(self):
        if not self.gate.process:
            return
        limits = {"retry_timeout": TRY_FOR, "request_timeout": TRY_FOR}
        with contextlib.suppress(pairgate.ServiceError):
            self.offer(self.client(**limits), self.spent)
        for caller in self.revoked[-10:]:
            served = self.is_served(caller, retry_timeout=0, request_timeout=TRY_FOR)
            self.history.add("call", caller=caller, served=served)

    def accept_the_risk(self, known):
        """As the operator does, who is told that the spends which are not known may come again."""
        self.history.add("risk", tokens=[name_of(each) for each in set(self.spent) - set(known)])
        known.extend(self.spent)  # a problem that is slow to end gives no token a third life
        for row in self.gate.rows("caller", "list"):
            if row["name"] in self.revoked or row.get("corrupt"):
                self.gate.rows("caller", "delete", row["name"])
        self.gate.rows("caller", "confirm", "--all")
        self.gate.rows("token", "resume", "--all", "--yes")
