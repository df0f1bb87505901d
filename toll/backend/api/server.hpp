// A toll server, and the upkeep of its data folder.
#pragma once

#include <functional>
#include <set>

#include "pairgate/client.hpp"
#include "wire/address.hpp"

namespace pairgate::toll::backend {

inline const std::set<std::string> all_roles{"payment", "registration", "verify"};

struct Settings {
  std::filesystem::path data;
  std::string database;  // a postgresql:// URL, or empty for SQLite in `data`
  wire::Address listen;
  ClientOptions signer;  // pairgated
  std::set<std::string> roles = all_roles;
  std::size_t threads = 1;
  bool insecure = false;
  std::filesystem::path clock_file;  // only with `insecure`
  std::filesystem::path tls_certificate;
  std::filesystem::path tls_private_key;
  std::filesystem::path tls_ca;
  std::vector<std::string> tls_names;
  std::optional<wire::Address> metrics_listen;
};

// A program that runs beside the server as an operator, for as long as `keep` is held.
struct Companion {
  std::shared_ptr<void> keep;
  std::string banner;  // for standard output
};

// Until SIGINT or SIGTERM. Throws std::invalid_argument for a wrong setting.
void serve(const Settings& settings,
           const std::function<Companion(const ClientOptions&)>& start_companion);

void back_up(const std::filesystem::path& data, const std::filesystem::path& target);
// Returns how many rows were copied and checked.
std::uint64_t move_to_postgres(const std::filesystem::path& data, const std::string& url);
void reset_admin(const Settings& settings);

}  // namespace pairgate::toll::backend
