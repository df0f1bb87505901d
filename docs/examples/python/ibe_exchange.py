"""Ann encrypts to Bob's name, before Bob has a key. Each half would run on its owner's machine."""

import sys

from pairgate import Client, ibe


def main(ann_profile: str, bob_profile: str, text: str) -> None:
    # The master key is public, and encrypts to any name. The server never sees the text.
    ann = Client(profile=ann_profile)
    ciphertext = ibe.encrypt(ann.master_key("mail"), "bob@example.org", text.encode())

    # The server gives a name's key only to a caller who is granted that name.
    bob = Client(profile=bob_profile)
    to = ibe.recipient_of(ciphertext)
    key = bob.extract_key("mail", "bob@example.org", version=to.key_version)
    print("Bob reads:", ibe.decrypt(key, ciphertext).decode())


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: ibe_exchange.py ANN_PROFILE BOB_PROFILE TEXT")
    main(*sys.argv[1:])
