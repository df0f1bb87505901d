#include "hash/expand.hpp"

#include <algorithm>
#include <stdexcept>

namespace pairgate::hash {
namespace {

constexpr std::size_t most_blocks = 255;
constexpr std::size_t digest_size = std::tuple_size_v<Sha256::Digest>;

std::array<std::uint8_t, 1> low_byte(std::size_t number) {
  return {static_cast<std::uint8_t>(number)};
}

}  // namespace

std::string shortened_tag(std::string_view long_tag) {
  const auto digest = Sha256().add(bytes_of("H2C-OVERSIZE-DST-")).add(bytes_of(long_tag)).finish();
  return {digest.begin(), digest.end()};
}

void expand_message(Sha256& sha, const Message& message, std::span<std::uint8_t> out) {
  if (message.tag.empty()) throw std::invalid_argument("a domain tag must not be empty");
  if (out.size() > most_blocks * digest_size) {
    throw std::invalid_argument("expand_message_xmd gives at most 8,160 bytes");
  }

  const std::string short_tag = message.tag.size() > longest_tag ? shortened_tag(message.tag) : "";
  const ByteView tag = bytes_of(short_tag.empty() ? message.tag : short_tag);
  const auto finish_block = [&](std::size_t index) {
    return sha.add(low_byte(index)).add(tag).add(low_byte(tag.size())).finish();
  };

  constexpr std::array<std::uint8_t, Sha256::block_size> padding{};
  sha.add(padding).add(message.prefix).add(message.body);
  sha.add(low_byte(out.size() >> 8)).add(low_byte(out.size()));
  const Sha256::Digest first = finish_block(0);

  Sha256::Digest block{};
  for (std::size_t index = 1; !out.empty(); ++index) {
    for (std::size_t i = 0; i < digest_size; ++i) block[i] ^= first[i];
    sha.add(block);
    block = finish_block(index);
    const std::size_t taken = std::min(out.size(), digest_size);
    std::copy_n(block.begin(), taken, out.begin());
    out = out.subspan(taken);
  }
}

}  // namespace pairgate::hash
