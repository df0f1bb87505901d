// A real pairgated and a real toll server, on free loopback ports and one simulated clock.
#pragma once

#include <atomic>

#include "pairgate/toll/v1/operator.pb.h"
#include "protocol/link.hpp"
#include "protocol/tariff_file.hpp"
#include "server_process/server_process.hpp"
#include "server_process/test_database.hpp"

namespace pairgate::toll::test {

// 2033-05-19T00:00:00Z, a Thursday.
inline constexpr Seconds dawn = 2'000'073'600;
// In the sample tariff, these cost one token, and two outside the rush hours.
inline constexpr Place ring{524'400'000, 133'000'000};
inline constexpr Place centre{525'200'000, 134'000'000};

class TollSite {
 public:
  TollSite();

  Seconds now() const { return now_; }
  void set_time(Seconds time);

  std::filesystem::path data() const { return folder_.path() / "toll"; }
  sql::Database books() const { return database_.open(data() / "books.db", "pairgate_toll"); }
  const std::filesystem::path& folder() const { return folder_.path(); }
  const ClientOptions& client() const { return client_; }
  const Link& link() const { return link_; }
  pairgate::test::ServerProcess& signer() { return signer_; }
  pairgate::test::ChildProcess& server() { return server_; }

  // It starts as early as it may.
  v1::Period announce(const std::string& name, Seconds end, v1::Scheme scheme,
                      const v1::Tariff& tariff = sample_tariff(),
                      const std::string& suite = {}) const;
  // A car, with an account that is named as its plate unless the row says otherwise.
  v1::Vehicle import(const std::string& plate, v1::VehicleRow row = {}) const;

 private:
  std::filesystem::path first_clock();

  pairgate::test::ScratchFolder folder_;
  pairgate::test::TestDatabase database_;
  std::atomic<Seconds> now_ = 0;
  pairgate::test::ServerProcess signer_;
  pairgate::test::ChildProcess server_;
  ClientOptions client_;
  Link link_;
};

}  // namespace pairgate::toll::test
