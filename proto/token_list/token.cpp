// Tokens, in format 1. docs/formats.md describes it.
#include "pairgate/token.hpp"

#include "files/secret_digits.hpp"
#include "hash/sha256.hpp"
#include "schemes/packing.hpp"
#include "schemes/random.hpp"

namespace pairgate {
namespace {

constexpr std::uint8_t format = 1;

}  // namespace

std::string Token::text() const { return files::to_hex<std::string>(encode()); }

std::optional<Token> Token::parse(std::string_view text) {
  return decode(files::from_hex<Bytes>(text));
}

Bytes Token::encode() const {
  Bytes out{format};
  schemes::put_field(out, hash::bytes_of(key_name));
  schemes::put_number(out, key_version, 4);
  schemes::put_field(out, message);
  schemes::put_field(out, signature);
  return out;
}

std::optional<Token> Token::decode(ByteView encoding) {
  if (encoding.empty() || encoding[0] != format) return std::nullopt;
  try {
    schemes::Unpacker in(encoding.subspan(1), "the token");
    Token token{schemes::text_of(in.field()), static_cast<std::uint32_t>(in.number(4))};
    schemes::put_bytes(token.message, in.field());
    schemes::put_bytes(token.signature, in.field());
    in.expect_end();
    return token;
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

SpendContext SpendContext::random() {
  SpendContext context;
  schemes::fill_random(context.bytes);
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
