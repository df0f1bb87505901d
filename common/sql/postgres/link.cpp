#include "postgres/link.hpp"

#include <initializer_list>
#include <new>
#include <utility>
#include <vector>

#include "postgres/url.hpp"
#include "sql/driver.hpp"

namespace pairgate::postgres {

Link open_link(const std::string& url) {
  const bool verifies = verifies_by_default(url);
  std::vector<const char*> names;
  std::vector<const char*> values;
  // The URL beats the settings before it. An empty value sets nothing.
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, const char*>>{
           {"connect_timeout", "3"},
           {"keepalives_idle", "10"},
           {"keepalives_interval", "5"},
           {"keepalives_count", "3"},
           {"tcp_user_timeout", "25000"},
           {"target_session_attrs", "read-write"},
           {"fallback_application_name", "pairgate"},
           {"sslmode", verifies ? "verify-full" : ""},
           {"dbname", url.c_str()},
           {"client_encoding", "UTF8"},
           {nullptr, nullptr}}) {
    names.push_back(name);
    values.push_back(value);
  }
  Link link(PQconnectdbParams(names.data(), values.data(), 1), PQfinish);
  if (!link) throw std::bad_alloc();
  if (PQstatus(link.get()) == CONNECTION_OK && PQsetnonblocking(link.get(), 1) == 0) return link;

  std::string cause = on_one_line(PQerrorMessage(link.get()));
  if (verifies &&
      (cause.find("SSL") != std::string::npos || cause.find("certificate") != std::string::npos)) {
    cause +=
        " (a database on another machine must prove its name over TLS: add sslrootcert=CA_FILE to "
        "the URL, or sslmode=disable if nobody else can reach the network between them)";
  }
  throw sql::Error(sql::Error::Kind::unreachable, cause);
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (c > ' ' || c < 0)
      line += c;
    else if (!line.empty() && line.back() != ' ')
      line += ' ';
  }
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

}  // namespace pairgate::postgres
