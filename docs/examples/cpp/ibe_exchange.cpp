// Ann encrypts to Bob's name, before Bob has a key. Each half would run on its owner's machine.
#include <iostream>
#include <pairgate/client.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: ibe_exchange ANN_PROFILE BOB_PROFILE TEXT");
  const std::string_view text = argv[3];

  // The master key is public, and encrypts to any name. The server never sees the text.
  const pairgate::Client ann({.profile = argv[1]});
  const auto ciphertext = pairgate::ibe::encrypt(ann.master_key("mail"), "bob@example.org",
                                                 pairgate::Bytes(text.begin(), text.end()));

  // The server gives a name's key only to a caller who is granted that name.
  const pairgate::Client bob({.profile = argv[2]});
  const auto to = pairgate::ibe::recipient_of(ciphertext);
  const auto key = bob.extract_key("mail", "bob@example.org", to.key_version);
  const auto plaintext = pairgate::ibe::decrypt(key, ciphertext);
  std::cout << "Bob reads: " << std::string(plaintext.begin(), plaintext.end()) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
