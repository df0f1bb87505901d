#include "postgres/url.hpp"

#include <libpq-fe.h>

#include <stdexcept>

namespace pairgate::postgres {
namespace {

// libpq would take the rest of such a password for a host or a database, and name it in errors.
bool has_stray_at_sign(std::string_view url) {
  url.remove_prefix(url.find("//") + 2);
  const std::size_t last = url.rfind('@');
  return last != std::string_view::npos && url.find_first_of("@/") != last;
}

}  // namespace

bool is_url(std::string_view text) {
  return text.starts_with("postgresql://") || text.starts_with("postgres://");
}

void check_url(const std::string& url) {
  PQconninfoOption* const parsed = is_url(url) ? PQconninfoParse(url.c_str(), nullptr) : nullptr;
  const bool is_sound = parsed != nullptr && !has_stray_at_sign(url);
  PQconninfoFree(parsed);
  if (is_sound) return;
  throw std::invalid_argument(
      "the database URL must be postgresql://USER@HOST:PORT/NAME, with only libpq's parameters, "
      "and with any @, / or % in a password written as %40, %2F or %25");
}

}  // namespace pairgate::postgres
