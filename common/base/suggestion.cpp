#include "base/suggestion.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace pairgate {
namespace {

constexpr std::size_t max_compared_bytes = 64;

int folded(char c) {
  return c == '-' || c == '.' ? '_' : std::tolower(static_cast<unsigned char>(c));
}

// Levenshtein's, ignoring case and the kind of separator.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (folded(c) == folded(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

bool is_close(std::string_view given, std::string_view name) {
  const std::size_t shorter = std::min(given.size(), name.size());
  if (shorter >= 3 && (name.starts_with(given) || given.starts_with(name))) return true;
  return distance(given, name) <= (shorter + 2) / 3;
}

}  // namespace

std::string suggestion(std::string_view given, std::span<const std::string_view> known) {
  given = given.substr(0, max_compared_bytes);
  const auto rank = [&](std::string_view name) {
    const std::size_t whole = distance(given, name);
    return std::pair(std::min(whole, distance(last_part(given), last_part(name))), whole);
  };
  std::string_view best;
  for (const std::string_view name : known) {
    const bool close = distance(given, name) <= 1 || is_close(last_part(given), last_part(name));
    if (close && (best.empty() || rank(name) < rank(best))) best = name;
  }
  return best.empty() ? "" : "; did you mean \"" + std::string(best) + "\"?";
}

}  // namespace pairgate
