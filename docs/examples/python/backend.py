"""A backend that sells a signed offer for one anonymous token."""

import sys

import pairgate


def sell(client: pairgate.Client, offer: str, signature: bytes, token: str) -> str:
    item = pairgate.VerifyItem(key_name="offers", message=offer.encode(), signature=signature)
    verdict = client.verify(item)
    if not verdict:
        return f"bad offer: {verdict.reason}"

    # The SDK retries with this context. To retry after a crash too, store it with the order first.
    context = pairgate.new_context()
    redemption = client.redeem("tickets", token, context)
    if not redemption:
        return f"bad token: {redemption.outcome}"
    return "sold"


def main(profile: str, offer: str, signature: str, token: str) -> None:
    client = pairgate.Client(profile=profile)
    try:
        print(sell(client, offer, bytes.fromhex(signature), token))
    except pairgate.ServiceError as error:
        # An outage or a missing grant says nothing against the customer.
        sys.exit(f"no answer: {error}")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit("usage: backend.py PROFILE OFFER SIGNATURE TOKEN")
    main(*sys.argv[1:])
