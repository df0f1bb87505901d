"""The costliest legal request of each of pairgated's RPCs. See `Asker` in test_sieges.py."""

from hashlib import sha256

from signer_target import (
    IBE,
    SIGN,
    SLOWEST_MESSAGES,
    SLOWEST_SUITE,
    TOKEN,
    WIDEST_SUITE,
    WIDEST_VERSIONS,
    distinct,
)
from target import FULL, PAGE, expect

MISMATCH, INVALID, PAIRING, HASH_G1 = 1, 3, 6, 9
MOST_ITEMS, MOST_TOKENS = 16_384, 4096
RSA_KEY = "r" * 128
LONGEST_TAG = b"t" * 255


def are_mismatches(response):
    """Any other verdict would have spared the server the pairings."""
    verdicts = response.verdicts if hasattr(response, "verdicts") else [response.verdict]
    expect({each.reason for each in verdicts}, {MISMATCH}, "the reasons")


def verification(target, ask, client):
    service, item, signature = "VerificationService", target.slowest_item, target.slowest_signature
    ask.and_leave(f"{service}/Verify", {"item": item()}, {"item": item(2)}, are_mismatches)
    batches = {"items": target.slowest_batch()}, {"items": [item(2)] * 2}
    for method in "BatchVerify", "VerifyStream":
        ask.and_leave(f"{service}/{method}", *batches, are_mismatches)
    key = client("KeyService/GetKey", name="slowest").key.versions[0].public_key

    def aggregate(count):
        lists = {"public_keys": [key] * count, "messages": distinct(count, 900)}
        return {"suite": SLOWEST_SUITE, "signature": signature, **lists}

    ask.and_leave(
        f"{service}/AggregateVerify", aggregate(SLOWEST_MESSAGES), aggregate(2), are_mismatches
    )
    sums = ({"suite": SLOWEST_SUITE, "signatures": [signature] * n} for n in [FULL // 259, 2])
    ask.and_leave(f"{service}/Aggregate", *sums)


def groups(target, ask, client):
    g1 = client("KeyService/GetKey", name="slowest").key.versions[0].public_key
    pair = g1 + target.slowest_signature

    def tasks(pairs):
        task = {"curve": "bls24-509", "operation": PAIRING, "input": pair * pairs}
        return {"tasks": [task] * 3}

    def are_computed(response):
        expect({each.fault for each in response.results}, {0}, "the faults")

    ask.and_leave("GroupService/Compute", tasks(4095), tasks(1), are_computed)


def signing(_target, ask, _client):
    ask("SigningService/Sign", key_name="widest", message=bytes(FULL))
    ask("SigningService/ProvePossession", key_name="slowest")
    batches = ({"key_name": "widest", "messages": distinct(n, 500)} for n in [8192, 2])
    ask.and_leave("SigningService/BatchSign", *batches)


def ibe(_target, ask, client):
    client("KeyService/CreateKey", name="ibe", purpose=IBE, suite="bls24-509-g2-basic")
    whom = {"key_name": "ibe", "identity": "i" * 1024}
    ask("IbeService/GetMasterKey", key_name="ibe")
    ask("IbeService/Extract", **whom)
    sealed = ask("IbeService/Encrypt", **whom, plaintext=bytes(4_000_000)).ciphertext
    header = sealed[: len(sealed) - 4_000_000 - 16 * -(-4_000_000 // 65_536)]  # less the chunks
    digest = sha256(sha256(header[:-32]).digest()).digest()  # less the two checks
    ask("IbeService/DecryptHeader", **whom, header=header, data_digest=digest)
    expect(len(ask("IbeService/Decrypt", **whom, ciphertext=sealed).plaintext), 4_000_000, "bytes")


def tokens(_target, ask, client):
    service, name = "TokenService", "tokens"
    client("KeyService/CreateKey", name=name, purpose=TOKEN, suite="bls24-509-g1-basic")
    task = {"curve": "bls24-509", "operation": HASH_G1, "dst": LONGEST_TAG}
    point = client("GroupService/Compute", tasks=[task]).results[0].output

    def issuance(count):
        request = {"request_id": b"%64d" % count, "blinded_messages": [b"\1" * 384] * count}
        return {"key_name": RSA_KEY, "key_version": 1, **request}

    def spend(i):
        """Well formed and forged, so that a batch of them has to be taken apart."""
        fields = [name.encode(), i.to_bytes(32, "big"), point]
        key, *rest = (len(each).to_bytes(2, "big") + each for each in fields)
        token = b"\1" + key + (1).to_bytes(4, "big") + b"".join(rest)
        return {"token": token, "context": (i + 1).to_bytes(16, "big")}

    def are_forged(redemptions):
        found = {(each.outcome, each.key_version) for each in redemptions}
        expect(found, {(INVALID, 1)}, "the outcomes")

    ask.and_leave(f"{service}/IssueTokens", issuance(MOST_TOKENS), issuance(1))
    are_forged([ask(f"{service}/Redeem", key_name=name, spend=spend(0)).redemption])
    batches = ({"key_name": name, "spends": [*map(spend, range(n))]} for n in [MOST_ITEMS, 2])
    ask.and_leave(f"{service}/BatchRedeem", *batches, lambda reply: are_forged(reply.redemptions))
    ask(f"{service}/ListIssuances", **PAGE)
    ask(f"{service}/ListTokenUsage", key_name=RSA_KEY, **PAGE)
    whole = ask(f"{service}/ListTokenKeys").page
    while not whole.signature:
        rest = client(f"{service}/ListTokenKeys", start=len(whole.entries)).page
        whole.entries.extend(rest.entries)
        whole.signature = rest.signature
    ask(f"{service}/RestoreTokenKeys", list=whole)
    ask(f"{service}/ResumeRedemption", key_name="*")


def keys(_target, ask, client):
    service = "KeyService"
    ask(f"{service}/CreateKey", name=RSA_KEY, purpose=TOKEN, suite="rsa", request_id="r" * 64)
    terms = {"purpose": SIGN, "suite": WIDEST_SUITE, "dst": LONGEST_TAG}
    ask(f"{service}/ImportKey", name="doomed", **terms, secret=(7).to_bytes(52, "big"))
    for _ in range(WIDEST_VERSIONS - 2):
        client(f"{service}/RotateKey", name="doomed")
    ask(f"{service}/RotateKey", name="doomed", request_id="r" * 64)
    ask(f"{service}/ListKeys", **PAGE)
    for method in "GetKey", "DisableKey", "EnableKey", "DisableKey", "DestroyKey":
        ask(f"{service}/{method}", name="doomed")


def callers(_target, ask, client):
    service, name = "CallerService", "c" * 64
    patterns = [f"*{i}*a*b*" for i in range(50)]
    grants = [{"operations": ["*"], "keys": patterns, "identities": patterns[:40]}] * 64
    ask(f"{service}/CreateCaller", name=name, grants=grants)
    ask(f"{service}/UpdateCaller", name=name, grants={"grants": grants[::-1]}, rate_limit=1)
    for digest in distinct(15, 32):
        client(f"{service}/AddCredential", name=name, api_key_sha256=digest)
    added = ask(f"{service}/AddCredential", name=name, api_key_sha256=b"k" * 32).credential
    ask(f"{service}/GetCaller", name=name)
    ask(f"{service}/ListCallers", **PAGE)
    ask(f"{service}/ConfirmCallers", names=[name] * 900)
    ask(f"{service}/RevokeCredential", name=name, credential_id=added.id)
    ask(f"{service}/DeleteCaller", name=name)
    ask("InfoService/GetServerInfo")


SCRIPTS = [verification, groups, signing, ibe, keys, tokens, callers]
