"""Keys in the suites beyond BLS on bls12-381, with signatures, ciphertexts and a wallet."""

from makers.tokens import client_of, open_wallet
from workshop import Workshop

CURVES = ["alt-bn128", "bls24-509"]
SIGNING = ["bb", "waters1", "alt-bn128-waters2", "alt-bn128-keccak", "bls24-509-g2-pop"]
TEXT = b"Open me in any later release.\n"


class Maker(Workshop):
    def create(self, name, purpose, suite):
        self.pairgate("key", "create", name, "--purpose", purpose, "--suite", suite)

    def make(self):
        self.start_signer()
        for suite in SIGNING:
            self.create(suite, "sign", suite)
            self.record[suite] = self.pairgate("sign", suite, "--message", "00")[0]["signature"]
        wallet = open_wallet(self.folder / "wallet.db")
        for curve in CURVES:
            self.create(f"{curve}-token", "token", f"{curve}-g1-basic")
            wallet.issue(client_of(self.signer), f"{curve}-token", 1)
            self.create(curve, "ibe", f"{curve}-g1-basic")
            self.pairgate("ibe", "extract", curve, "--identity", "ann", "-o", f"{curve}.identity")
            to = ["--key", curve, "--identity", "ann"]
            self.pairgate("ibe", "encrypt", "-", *to, "--out", f"{curve}.ibe", stdin=TEXT)
        self.create("meeting", "agree", "scott")
        self.pairgate("ibe", "extract", "meeting", "--identity", "ann", "--out", "ann.identity")
        del wallet
        self.stop(self.signer)
        self.keep("keys/pairgate.db", *self.wrapping_keys, "*.db", "*.identity", "*.ibe")
