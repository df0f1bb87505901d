"""A client that gets anonymous tokens, keeps them in a wallet, and hands one out."""

import sys

import pairgate


def main(profile: str, wallet_file: str) -> None:
    client = pairgate.Client(profile=profile)
    wallet = pairgate.Wallet(wallet_file)

    # The server knows who asks, but never sees the tokens. Ask well ahead, or the time links them.
    wallet.issue(client, "tickets", 10)

    # Later, with no server. The text is all that a backend needs.
    if token := wallet.take("tickets"):
        print(token.text)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: get_tokens.py PROFILE WALLET")
    main(*sys.argv[1:])
