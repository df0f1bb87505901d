// Tokens, in format 1. docs/reference/formats.md describes it.
#include "pairgate/token.hpp"

#include "base/hex.hpp"
#include "base/packing.hpp"
#include "openssl/random.hpp"

namespace pairgate {
namespace {

constexpr std::uint8_t format = 1;

}  // namespace

std::string Token::text() const { return to_hex(encode()); }

std::optional<Token> Token::parse(std::string_view text) { return decode(from_hex<Bytes>(text)); }

Bytes Token::encode() const {
  Bytes out{format};
  put_field(out, view_of(key_name));
  put_number(out, key_version, 4);
  put_field(out, message);
  put_field(out, signature);
  return out;
}

std::optional<Token> Token::decode(ByteView encoding) {
  if (encoding.empty() || encoding[0] != format) return std::nullopt;
  try {
    Unpacker in(encoding.subspan(1), "the token");
    Token token{text_of(in.field()), static_cast<std::uint32_t>(in.number(4))};
    put_bytes(token.message, in.field());
    put_bytes(token.signature, in.field());
    in.expect_end();
    return token;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

SpendContext SpendContext::random() {
  SpendContext context;
  openssl::fill_random(context.bytes);
  return context;
}

std::string_view outcome_name(RedeemOutcome outcome) {
  static constexpr auto names =
      std::to_array<std::string_view>({"unspecified", "accepted", "already_spent", "invalid",
                                       "unknown_key", "expired_key", "suspended"});
  const auto index = static_cast<std::size_t>(outcome);
  return names[index < names.size() ? index : 0];
}

}  // namespace pairgate
