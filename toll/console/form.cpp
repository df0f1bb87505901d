#include "console/form.hpp"

#include <algorithm>
#include <charconv>

#include "base/hex.hpp"
#include "base/text.hpp"

namespace pairgate::toll::console {
namespace {

// In a list of NAME=VALUE.
std::string_view value_in(std::string_view list, char separator, std::string_view name) {
  while (!list.empty()) {
    const std::size_t end = std::min(list.find(separator), list.size());
    const std::string_view item = trimmed(list.substr(0, end));
    if (item.starts_with(name) && item.substr(name.size()).starts_with('='))
      return item.substr(name.size() + 1);
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return {};
}

bool is_unreserved(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' ||
         c == '.' || c == '_';
}

BadRequest bad_field(std::string_view name, const char* cause) {
  return BadRequest{"The field “" + std::string(name) + "” " + cause + '.'};
}

}  // namespace

SecretText Form::secret(std::string_view name) const {
  const std::string_view value = value_in(encoded_, '&', name);
  SecretText out;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (value[i] != '%') {
      out.push_back(value[i] == '+' ? ' ' : value[i]);
      continue;
    }
    if (i + 2 >= value.size()) throw bad_field(name, "is cut short");
    Wiped<std::array<std::uint8_t, 1>> byte;
    if (!decode_hex(value.substr(i + 1, 2), byte.value))
      throw bad_field(name, "has a malformed escape");
    out.push_back(static_cast<char>(byte.value[0]));
    i += 2;
  }
  return out;
}

std::string Form::text(std::string_view name) const {
  std::string out(trimmed(view(secret(name))));
  if (!is_utf8(out)) throw bad_field(name, "is not UTF-8");
  std::erase(out, '\r');
  return out;
}

std::uint64_t Form::number(std::string_view name, std::uint64_t most) const {
  const std::string digits = text(name);
  std::uint64_t value = 0;
  if (digits.empty()) return value;
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || value > most)
    throw bad_field(name, "is not a whole number within its range");
  return value;
}

std::string_view cookie_in(std::string_view cookies, std::string_view name) {
  return value_in(cookies, ';', name);
}

std::string url_of(std::string_view path,
                   std::initializer_list<std::pair<const char*, std::string>> fields) {
  std::string url(path);
  for (const auto& [name, value] : fields) {
    if (value.empty()) continue;
    url.append(url.size() == path.size() ? "?" : "&").append(name).append("=");
    for (const char c : value) {
      if (is_unreserved(c)) {
        url += c;
      } else {
        url += '%' + to_hex(view_of({&c, 1}));
      }
    }
  }
  return url;
}

bool is_local_url(std::string_view url) {
  // Browsers take a backslash for a slash, and drop tabs and line ends.
  return url.starts_with('/') && !url.starts_with("//") &&
         std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~' && c != '\\'; });
}

}  // namespace pairgate::toll::console
