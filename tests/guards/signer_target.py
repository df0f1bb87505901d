"""pairgated, with the keys that make its requests and replies as large as they can be."""

import contextlib

from servers import Identity, Server, field, run
from target import HEALTH, MOST_VALUES, Target, empty_lists, expect

SIGN, TOKEN, IBE = 1, 2, 3
SLOWEST_SUITE, WIDEST_SUITE = "bls24-509-g2-pop", "bls24-509-waters2"
SLOWEST_MESSAGES = 4096  # in one item of that suite
VERSIONS_TRIED, WIDEST_VERSIONS, LIST_PAGE = 16, 12, 128


def distinct(count, size=2):
    return [i.to_bytes(size, "big") for i in range(count)]


class Signer(Target):
    name = "pairgated"

    def open(self):
        self.started(Server(self.folder / "keys", "pairgated"))
        self.good_profile = self.new_caller("good")
        self.good = Identity.of_profile(self.good_profile)
        self.rude = Identity.of_profile(self.new_caller("rude"))
        with self.client(self.server.admin) as admin:
            grant = {"operations": ["*"], "keys": ["*"], "identities": ["*"]}
            admin("CallerService/UpdateCaller", name="rude", grants={"grants": [grant]})
            for name, suite, versions in [
                ("good", "g1-basic", 1),
                ("slowest", SLOWEST_SUITE, VERSIONS_TRIED),
                ("widest", WIDEST_SUITE, WIDEST_VERSIONS),
            ]:
                admin("KeyService/CreateKey", name=name, purpose=SIGN, suite=suite)
                for _ in range(versions - 1):
                    admin("KeyService/RotateKey", name=name)
            for i in range(LIST_PAGE):
                admin("KeyService/CreateKey", name=f"{i:0128}", purpose=TOKEN, dst=b"t" * 255)
            self.messages = distinct(1024)
            signed = admin("SigningService/BatchSign", key_name="good", messages=self.messages)
            self.signatures = list(signed.signatures)
            self.slowest_signature = admin("SigningService/Sign", key_name="slowest").signature

    def new_caller(self, name):
        admin, profile = ["--profile", self.server.profile], self.folder / f"{name}.toml"
        run("pairgate", *admin, "caller", "create", name, "--grant", "verify,sign:good")
        run("pairgate", *admin, "caller", "credential", name, "--out", profile)
        return profile

    @contextlib.contextmanager
    def good_callers(self):
        items = [
            {"key_name": "good", "message": message, "signature": signature}
            for message, signature in zip(self.messages, self.signatures, strict=True)
        ]
        items[700]["message"] = b"forged"

        def batch():
            verdicts = client("VerificationService/BatchVerify", items=items).verdicts
            right = [i != 700 for i in range(len(items))]
            expect([each.valid for each in verdicts], right, "the verdicts")

        def single():
            signed = client("SigningService/Sign", key_name="good", message=self.messages[1])
            expect(signed.signature, self.signatures[1], "the signature")

        with self.client(self.good) as client:
            yield [batch, single]

    def slowest_item(self, messages=SLOWEST_MESSAGES):
        """A multi-signature that every version of the key is tried on."""
        signature = self.slowest_signature
        return {"key_name": "slowest", "messages": distinct(messages), "signature": signature}

    def slowest_batch(self):
        return [self.slowest_item()] * (MOST_VALUES // (SLOWEST_MESSAGES + 3))

    def large_reply(self, known):
        if known:
            return self.call("KeyService/GetKey", name="widest")
        return self.call("TokenService/ListTokenKeys")

    def large_request(self, known):
        return self.rpcs["SigningService/Sign" if known else "TokenService/ListTokenKeys"].path

    def empty_fields(self, known):
        if not known:
            return self.encoded(
                dict.fromkeys([HEALTH, "TokenService/ListTokenKeys"], empty_lists(15))
            )
        items = [field(1, keys) for keys in empty_lists(6)]
        requests = {f"VerificationService/{each}": items for each in ["Verify", "BatchVerify"]}
        return self.encoded(requests | {"GroupService/Compute": empty_lists(1)})

    def costly(self, known):
        if known:
            return [self.call("VerificationService/BatchVerify", items=self.slowest_batch())]
        return [self.large_reply(known)]

    def wrong_secrets(self):
        return [self.call("SigningService/Sign", key_name="good")], "wrong-" * 8
