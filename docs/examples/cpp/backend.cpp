// A backend that sells a signed offer for one anonymous token.
#include <charconv>
#include <iostream>
#include <pairgate/client.hpp>

namespace {

std::string sell(const pairgate::Client& client, std::string_view offer,
                 const pairgate::Bytes& signature, std::string_view token) {
  const pairgate::Bytes message(offer.begin(), offer.end());
  const auto verdict =
      client.verify({.message = message, .signature = signature, .key_name = "offers"});
  if (!verdict.valid) return "bad offer: " + std::string(reason_name(verdict.reason));

  // The SDK retries with this context. To retry after a crash too, store it with the order first.
  const auto context = pairgate::SpendContext::random();
  const auto redemption = client.redeem("tickets", token, context);
  if (!redemption.accepted()) return "bad token: " + std::string(outcome_name(redemption.outcome));
  return "sold";
}

pairgate::Bytes from_hex(std::string_view text) {
  pairgate::Bytes bytes(text.size() / 2);
  const char* next = text.data();
  for (std::uint8_t& byte : bytes) next = std::from_chars(next, next + 2, byte, 16).ptr;
  if (next != text.data() + text.size()) throw std::invalid_argument("the signature is not hex");
  return bytes;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: backend PROFILE OFFER SIGNATURE TOKEN");
  const pairgate::Client client({.profile = argv[1]});
  std::cout << sell(client, argv[2], from_hex(argv[3]), argv[4]) << '\n';
} catch (const pairgate::ServiceError& error) {
  // An outage or a missing grant says nothing against the customer.
  std::cerr << "no answer: " << error.what() << '\n';
  return 3;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
