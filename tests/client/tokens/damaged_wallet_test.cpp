// A wallet's file checks itself.
#include <sstream>

#include "town.hpp"

namespace pairgate::test {
namespace {

TEST_CASE("a wallet with a flipped bit gives an error, and never a wrong token or seed",
          "[sqlite]") {
  Town town;
  town.create("t");
  town.wallet().issue(town.client, "t", 20);
  const std::string whole =
      (std::ostringstream() << std::ifstream(town.path("wallet")).rdbuf()).str();
  const auto contents_of = [&](const std::string& bytes) {
    std::ofstream(town.path("copy")) << bytes;
    Wallet wallet = town.wallet("copy");
    std::string contents(wallet.seed());
    wallet.for_each([&](const Token& token, TokenState state, const TokenKey& /*key*/) {
      if (state == TokenState::ready) contents += token.text();
    });
    return contents;
  };
  const std::string right = contents_of(whole);

  int refused = 0;
  for (std::size_t place = 0; place < whole.size(); place += whole[place] == 0 ? 101 : 13) {
    std::string flipped = whole;
    flipped[place] = static_cast<char>(flipped[place] ^ (1 << place % 8));
    CAPTURE(place);
    std::string contents = right;
    try {
      contents = contents_of(flipped);
    } catch (const WalletError& error) {
      ++refused;
      if (place >= 100) CHECK_HAS(error.what(), "restore it from its seed");
    }
    CHECK(contents == right);
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace pairgate::test
