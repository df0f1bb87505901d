from dataclasses import replace

from harness import Case

import pairgate
from pairgate import VerifyItem


class Signatures(Case):
    def signed(self, suite, message=b"hello"):
        name = self.new_key("sign", suite=suite)
        return VerifyItem(
            suite=suite,
            public_key=self.client.get_key(name).public_key,
            message=message,
            signature=self.client.sign(name, message).signature,
        )

    def test_the_server_and_this_process_give_the_same_verdicts(self):
        for suite in "g1-basic", "g2-pop":
            good = self.signed(suite, b"")
            items = [
                good,
                replace(good, message=b"x"),
                replace(good, signature=b"x"),
                replace(good, message=None),
                replace(good, dst="other"),
            ]
            verdicts = pairgate.verify_batch(iter(items))
            self.assertEqual([bool(each) for each in verdicts], [True, False, False, False, False])
            self.assertEqual(verdicts[1].reason, "mismatch")
            self.assertEqual(self.client.verify_batch(items), verdicts)

    def test_proofs_of_possession_are_checked_in_a_batch(self):
        name = self.new_key("sign", suite="g2-pop")
        proven = self.client.prove_possession(name)
        good = VerifyItem(suite=proven.suite, public_key=proven.public_key, proof=proven.proof)
        items = [
            good,
            replace(good, proof=self.client.sign(name, proven.public_key).signature),
            replace(good, proof=None, message=proven.public_key, signature=proven.proof),
            replace(good, message=b""),
        ]
        verdicts = pairgate.verify_batch(items)
        expected = ["", "mismatch", "mismatch", "conflicting_fields"]
        self.assertEqual([each.reason for each in verdicts], expected)
        self.assertEqual(self.client.verify_batch(items), verdicts)

        held = replace(good, key_name=name, match_public_keys=True)
        self.assertTrue(self.client.verify(held))
        other = self.new_key("sign", suite="g2-pop")
        self.assertFalse(self.client.verify(replace(held, key_name=other)))

    def test_an_aggregate_needs_every_key(self):
        items = [self.signed("g2-pop") for _ in range(3)]
        whole = VerifyItem(
            suite="g2-pop",
            public_keys=[item.public_key for item in items],
            message=b"hello",
            signature=self.client.aggregate("g2-pop", (item.signature for item in items)),
        )
        self.assertTrue(pairgate.verify(whole))
        self.assertFalse(pairgate.verify(replace(whole, public_keys=whole.public_keys[1:])))

    def test_the_newest_version_signs_unless_another_is_named(self):
        name = self.new_key("sign")
        first = self.client.sign(name, b"a")
        self.assertEqual([each.version for each in self.client.rotate_key(name).versions], [1, 2])
        batch = self.client.sign_batch(name, [bytearray(b"a"), memoryview(b"b")])
        self.assertEqual(batch.key_version, 2)
        self.assertEqual(self.client.sign(name, b"a", version=1), first)
        item = VerifyItem(key_name=name, message=b"b", signature=batch.signatures[1])
        self.assertTrue(self.client.verify(item))
        self.assertFalse(self.client.verify(replace(item, key_version=1)))
