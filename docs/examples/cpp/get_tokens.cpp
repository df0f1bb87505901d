// A client that gets anonymous tokens, keeps them in a wallet, and hands one out.
#include <iostream>
#include <pairgate/wallet.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: get_tokens PROFILE WALLET");
  const pairgate::Client client({.profile = argv[1]});
  pairgate::Wallet wallet(argv[2]);

  // The server knows who asks, but never sees the tokens. Ask well ahead, or the time links them.
  wallet.issue(client, "tickets", 10);

  // Later, with no server. The text is all that a backend needs.
  if (const auto token = wallet.take("tickets")) std::cout << token->text() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
