#include "postgres/url.hpp"

#include <arpa/inet.h>
#include <libpq-fe.h>
#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace pairgate::postgres {
namespace {

// libpq would take the rest of such a password for a host or a database, and name it in errors.
bool has_stray_at_sign(std::string_view url) {
  url.remove_prefix(url.find("//") + 2);
  const std::size_t last = url.rfind('@');
  return last != std::string_view::npos && url.find_first_of("@/") != last;
}

using Options = std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)>;

std::string option(const Options& options, std::string_view name) {
  for (const PQconninfoOption* each = options.get(); each && each->keyword; ++each) {
    if (each->keyword == name && each->val) return each->val;
  }
  return {};
}

// With what the environment and a service file add. libpq gathers those only for a connection, so
// this asks for one with a setting that it refuses before it looks for any host.
Options options_in_effect(const std::string& url) {
  const std::array<const char*, 4> names{"dbname", "password", "target_session_attrs", nullptr};
  const std::array<const char*, 4> values{url.c_str(), "unused", "none at all", nullptr};
  PGconn* const refused = PQconnectStartParams(names.data(), values.data(), 1);
  Options options(PQconninfo(refused), PQconninfoFree);
  PQfinish(refused);
  if (!options) throw std::bad_alloc();
  return options;
}

std::vector<std::string> listed(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

// No host at all is the default Unix socket.
bool is_on_this_machine(const std::string& host) {
  if (host.empty() || host[0] == '/' || host[0] == '@' || host == "localhost") return true;
  if (in_addr address{}; inet_pton(AF_INET, host.c_str(), &address) == 1)
    return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
  in6_addr address{};
  return inet_pton(AF_INET6, host.c_str(), &address) == 1 && IN6_IS_ADDR_LOOPBACK(&address);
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

bool verifies_by_default(const std::string& url) {
  const Options written(PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  const Options options = options_in_effect(url);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): libpq reads it too, and nothing here sets it
  const char* const from_environment = std::getenv("PGSSLMODE");
  // In a service file, "prefer" cannot be told from libpq's own default.
  if (!option(written, "sslmode").empty() ||
      (from_environment != nullptr && *from_environment != '\0') ||
      option(options, "sslmode") != "prefer")
    return false;

  // An address, where one is given, is used in place of the name.
  std::vector<std::string> hosts = listed(option(options, "host"));
  const std::vector<std::string> addresses = listed(option(options, "hostaddr"));
  hosts.resize(std::max(hosts.size(), addresses.size()));
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    if (!addresses[i].empty()) hosts[i] = addresses[i];
  }
  return !std::all_of(hosts.begin(), hosts.end(), is_on_this_machine);
}

}  // namespace pairgate::postgres
