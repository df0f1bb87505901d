// A toll server, and the upkeep of its data folder.
#pragma once

#include <functional>
#include <set>

#include "daemon/settings.hpp"
#include "pairgate/client.hpp"
#include "toll_api/driver_rates.hpp"

namespace pairgate::toll::backend {

inline const std::set<std::string> all_roles{"payment", "registration", "verify"};

struct Settings : service::Settings {
  ClientOptions signer;  // pairgated
  std::set<std::string> roles = all_roles;
  DriverRates rates;
};

// It runs beside the server, as an operator, for as long as `handle` is held.
struct RunningConsole {
  std::shared_ptr<void> handle;
  std::string url;
  std::function<void()> reload = [] {};  // on SIGHUP
};
using StartConsole = std::function<RunningConsole(const ClientOptions& server,
                                                  const std::filesystem::path& password_file)>;

// Until SIGINT or SIGTERM. `start_console` may be empty. Throws std::invalid_argument for a wrong
// setting.
void serve(const Settings& settings, const StartConsole& start_console);

void back_up(const std::filesystem::path& data, const std::filesystem::path& target);
// Returns how many rows were copied and checked.
std::uint64_t move_to_postgres(const Settings& settings, const std::string& url);
// Returns what to tell the operator.
std::string move_secrets(const Settings& settings);
void reset_admin(const Settings& settings);

}  // namespace pairgate::toll::backend
