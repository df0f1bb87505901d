#include "transport/framing.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/endian/conversion.hpp>
#include <charconv>
#include <cstdint>
#include <utility>

namespace pairgate::transport {

std::string prefix_for(std::size_t size) {
  std::string prefix(prefix_bytes, '\0');
  boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(&prefix[1]),
                               static_cast<std::uint32_t>(size));
  return prefix;
}

void MessageReader::append(std::string_view bytes) {
  const auto next = prefix();
  bytes_.append(bytes, next ? prefix_bytes + next->size : 0);
}

std::optional<Prefix> MessageReader::prefix() const {
  if (bytes_.size() < prefix_bytes) return std::nullopt;
  const auto* const start = reinterpret_cast<const unsigned char*>(bytes_.view().data());
  return Prefix{start[0] != 0, boost::endian::load_big_u32(start + 1)};
}

std::optional<Buffer> MessageReader::take() {
  const auto next = prefix();
  if (!next || bytes_.size() - prefix_bytes < next->size) return std::nullopt;
  bytes_.drop(prefix_bytes);
  if (bytes_.size() == next->size) return std::exchange(bytes_, {});
  Buffer message;
  message.append(bytes_.view().substr(0, next->size));
  bytes_.drop(next->size);
  return message;
}

std::optional<std::chrono::nanoseconds> parse_timeout(std::string_view text) {
  using namespace std::chrono_literals;
  constexpr std::string_view letters = "HMSmun";
  constexpr std::array<std::chrono::nanoseconds, letters.size()> units{1h, 1min, 1s, 1ms, 1us, 1ns};
  if (text.empty() || letters.find(text.back()) == std::string_view::npos) return std::nullopt;
  const std::chrono::nanoseconds unit = units.at(letters.find(text.back()));
  std::int64_t count = 0;
  const auto [end, error] = std::from_chars(&text.front(), &text.back(), count);
  if (error != std::errc() || end != &text.back() || count < 0 || count >= 24h / unit)
    return std::nullopt;
  return count * unit;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // HTTP/2 allows no space at either end of a value.
    const bool is_plain = byte == ' ' ? i > 0 && i + 1 < text.size() : byte > ' ' && byte <= '~';
    if (is_plain && byte != '%') {
      encoded += text[i];
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

}  // namespace pairgate::transport
