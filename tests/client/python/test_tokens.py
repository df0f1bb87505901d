import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

from harness import Case, Server
from proxy import LossyProxy

import pairgate
from pairgate import Outcome, Token, TokenState, TokenTerms, VerifyItem, Wallet, new_context


class Tokens(Case):
    def setUp(self):
        self.name = self.new_key("token")
        self.wallet = Wallet(self.folder / "wallet")

    def test_a_token_of_either_suite_is_a_signature_that_is_spent_once(self):
        for suite, size in ("g1-basic", 48), ("rsa", 384):
            with self.subTest(suite):
                name = self.new_key("token", suite=suite)
                self.assertEqual(self.wallet.issue(self.client, name, 1), 1)
                token = self.wallet.take(name)
                self.assertIsNone(self.wallet.take(name))
                self.assertEqual(len(token.signature), size)
                key = self.client.get_key(name).public_key
                self.assertTrue(
                    pairgate.verify(
                        VerifyItem(
                            suite=suite,
                            public_key=key,
                            message=token.message,
                            signature=token.signature,
                        )
                    )
                )

                context = new_context()
                results = [
                    self.client.redeem(name, token.text, each)
                    for each in (context, memoryview(context), new_context())
                ]
                self.assertEqual(
                    [(bool(each), each.repeat) for each in results],
                    [(True, False), (True, True), (False, False)],
                )
                self.assertIs(results[2].outcome, Outcome.ALREADY_SPENT)

    def test_every_spelling_is_the_same_token(self):
        [text] = self.new_tokens(self.name, 1)
        spellings = [text.upper(), "0x" + text, f" {text}\r\n", text]
        self.assertEqual({Token.parse(each).text for each in spellings}, {text})
        self.assertEqual(
            self.redeem_all(self.name, spellings), ["accepted"] + 3 * ["already_spent"]
        )
        self.assertNotIn(text, repr(Token.parse(text)))

    def test_any_text_gets_an_outcome(self):
        [text] = self.new_tokens(self.name, 1)
        [foreign] = self.new_tokens(self.new_key("token"), 1)
        changed = text[:-1] + ("1" if text[-1] == "0" else "0")
        junk = ["", "zz", "\ud800", text + "\0", "a" * 5_000_000, text[:-2], changed]
        self.assertEqual(
            self.redeem_all(self.name, [*junk, foreign, text]),
            7 * ["invalid"] + ["unknown_key", "accepted"],
        )

    def test_a_restore_returns_old_tokens_and_uses_no_secret_again(self):
        self.wallet.issue(self.client, self.name, 3)
        old = {token for token, _ in self.wallet.tokens()}
        again = Wallet.restore(self.folder / "again", self.wallet.seed(), self.client)
        self.assertEqual(set(again.tokens()), {(each, TokenState.POSSIBLY_SPENT) for each in old})
        self.assertIsNone(again.take(self.name))

        again.issue(self.client, self.name, 2)
        new = again.take_many(self.name, 9)
        self.assertEqual(len({token.message for token in [*old, *new]}), 5)
        self.assertEqual(set(again.take_many(self.name, 9, possibly_spent=True)), old)
        self.assertEqual(self.charged(self.name), 5)

    def test_a_wallet_warns_before_tokens_expire_and_then_withholds_them(self):
        self.wallet.issue(self.client, self.name, 2)
        [balance] = self.wallet.balance()

        def opened(days_left):
            now = balance.expire_time - timedelta(days_left)
            return Wallet(self.folder / "wallet", clock=lambda: now)

        with self.assertWarnsRegex(pairgate.TokensExpiringWarning, "^2 of the tokens") as caught:
            self.assertTrue(opened(1).balance()[0].expires_soon)
        self.assertEqual(caught.filename, __file__)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertRaises(pairgate.TokensExpiringWarning, opened, 1)
            self.assertEqual(opened(8).balance()[0].ready, 2)
            self.assertIsNone(opened(0).take(self.name))

    def test_the_list_has_each_version_with_its_terms(self):
        start = datetime.now(timezone(timedelta(hours=5))).replace(microsecond=0) + timedelta(1)
        name = self.new_key(
            "token",
            terms=TokenTerms(
                start_time=start,
                window=timedelta(2),
                grace=timedelta(3),
                cap=9,
                quota=4,
                renew=False,
            ),
        )
        self.client.rotate_key(name, terms=TokenTerms(quota=0))
        listed = self.client.token_keys()
        first, second = (key for key in listed.keys if key.key_name == name)
        self.assertEqual(
            (first.start_time, first.end_time, first.expire_time),
            (start, start + timedelta(2), start + timedelta(5)),
        )
        self.assertEqual((first.cap, first.quota, first.renew), (9, 4, False))
        self.assertEqual((second.start_time, second.cap, second.quota), (first.end_time, 9, 0))
        self.wallet.issue(self.client, self.name, 1)
        self.assertEqual(self.wallet.token_keys(), listed)

    def test_a_wallet_refuses_another_servers_list(self):
        self.wallet.issue(self.client, self.name, 1)
        other = Server(self.folder / "other")
        self.addCleanup(other.stop)
        other.client.create_key(self.name, "token")
        self.assertRaises(pairgate.KeyListError, self.wallet.issue, other.client, self.name, 1)

    def test_issuing_is_retried_across_a_dropped_connection_at_one_charge(self):
        with LossyProxy(self.server, "/IssueTokens", close=True) as proxy:
            client = pairgate.Client(proxy.address, insecure=True)
            self.assertEqual(self.wallet.issue(client, self.name, 5), 5)
            self.assertTrue(proxy.caught.is_set())
        self.assertEqual((self.charged(self.name), self.wallet.balance()[0].ready), (5, 5))

    def test_redeeming_is_retried_across_a_dropped_connection(self):
        [text] = self.new_tokens(self.name, 1)
        with LossyProxy(self.server, "Redeem", close=True) as proxy:
            client = pairgate.Client(proxy.address, insecure=True)
            result = client.redeem(self.name, text, new_context())
        self.assertEqual((result.outcome, result.repeat), (Outcome.ACCEPTED, True))

    def test_a_rotation_between_a_request_and_its_retry_changes_nothing(self):
        with LossyProxy(self.server, "/IssueTokens", close=True) as proxy:
            client = pairgate.Client(proxy.address, insecure=True, retry_timeout=0)
            self.assertRaises(pairgate.ServiceError, self.wallet.issue, client, self.name, 5)
        second_start = self.client.rotate_key(self.name).versions[1].create_time + timedelta(31)
        later = Wallet(self.folder / "wallet", clock=lambda: second_start)
        self.assertEqual(later.issue(self.client, self.name, 5), 5)
        self.assertEqual([(each.key_version, each.ready) for each in later.balance()], [(1, 5)])
        self.assertEqual(self.charged(self.name), 5)

    def test_threads_share_a_wallet_and_one_of_them_wins_each_spend(self):
        def get(_):
            self.wallet.issue(self.client, self.name, 5)
            return [self.wallet.take(self.name).text for _ in range(5)]

        with ThreadPoolExecutor(8) as pool:
            tokens = [text for some in pool.map(get, range(8)) for text in some]
            outcomes = list(pool.map(lambda _: self.redeem_all(self.name, tokens), range(8)))
        self.assertEqual([each.count("accepted") for each in zip(*outcomes, strict=True)], 40 * [1])
