#include "hash/expand.hpp"

#include <algorithm>
#include <stdexcept>

namespace pairgate::hash {
namespace {

constexpr std::size_t most_blocks = 255;

std::array<std::uint8_t, 1> low_byte(std::size_t number) {
  return {static_cast<std::uint8_t>(number)};
}

}  // namespace

std::string fitting_tag(std::string_view tag, Function function) {
  if (tag.size() <= longest_tag) return std::string(tag);
  const auto hasher = Hasher::of(function);
  const auto digest = hasher->add(view_of("H2C-OVERSIZE-DST-")).add(view_of(tag)).finish();
  return {digest.data(), digest.data() + hasher->digest_size()};
}

void Expander::expand(const Message& message, std::span<std::uint8_t> out) {
  auto& kept = hashers_.at(static_cast<std::size_t>(message.function));
  if (!kept) kept = Hasher::of(message.function);
  Hasher& hasher = *kept;
  const std::size_t digest_size = hasher.digest_size();
  if (message.tag.empty()) throw std::invalid_argument("a domain tag must not be empty");
  if (out.size() > most_blocks * digest_size)
    throw std::invalid_argument("expand_message_xmd gives at most 255 digests");

  const std::string short_tag =
      message.tag.size() > longest_tag ? fitting_tag(message.tag, message.function) : "";
  const ByteView tag = view_of(short_tag.empty() ? message.tag : short_tag);
  const auto finish_block = [&](std::size_t index) {
    return hasher.add(low_byte(index)).add(tag).add(low_byte(tag.size())).finish();
  };

  static constexpr std::array<std::uint8_t, Hasher::largest_block> padding{};
  hasher.add(ByteView(padding).first(hasher.block_size())).add(message.prefix).add(message.body);
  hasher.add(low_byte(out.size() >> 8)).add(low_byte(out.size()));
  const Hasher::Digest first = finish_block(0);

  Hasher::Digest block{};
  for (std::size_t index = 1; !out.empty(); ++index) {
    for (std::size_t i = 0; i < block.size(); ++i) block[i] ^= first[i];
    hasher.add(ByteView(block).first(digest_size));
    block = finish_block(index);
    const std::size_t taken = std::min(out.size(), digest_size);
    std::copy_n(block.begin(), taken, out.begin());
    out = out.subspan(taken);
  }
}

}  // namespace pairgate::hash
