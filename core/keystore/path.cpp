#include "keystore/path.hpp"

#include <charconv>
#include <stdexcept>

#include "base/text.hpp"

namespace pairgate::keystore {
namespace {

constexpr std::size_t most_levels = 32;

// The last is the apostrophe as word processors write it.
bool is_hardening_mark(std::string_view text) {
  return text == "'" || text == "h" || text == "H" || text == "\xe2\x80\x99";
}

std::uint32_t parse_index(std::string_view text, std::size_t level) {
  const auto fault = [&](const char* what) {
    return std::invalid_argument("level " + std::to_string(level) + " of the path " + what);
  };
  if (text.empty()) throw fault("is empty");
  std::uint32_t index = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error == std::errc::result_out_of_range) throw fault("is above the limit of 4294967295");
  const std::string_view rest = text.substr(end - text.data());
  if (error == std::errc() && is_hardening_mark(rest)) {
    throw fault("has a hardening mark, which EIP-2334 forbids: every EIP-2333 key is hardened");
  }
  if (!rest.empty()) throw fault("is not a decimal number");
  return index;
}

}  // namespace

std::vector<std::uint32_t> parse_path(std::string_view path) {
  std::size_t slash = path.find('/');
  if (trimmed(path.substr(0, slash)) != "m") {
    throw std::invalid_argument("a path starts with \"m/\", as in m/12381/3600/0/0/0");
  }
  std::vector<std::uint32_t> indices;
  while (slash != std::string_view::npos) {
    if (indices.size() == most_levels) {
      throw std::invalid_argument("the path is deeper than the limit of 32 levels");
    }
    path.remove_prefix(slash + 1);
    slash = path.find('/');
    indices.push_back(parse_index(trimmed(path.substr(0, slash)), indices.size() + 1));
  }
  return indices;
}

}  // namespace pairgate::keystore
