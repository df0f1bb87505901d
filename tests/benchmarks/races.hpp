// What the benchmark compares.
#pragma once

#include <vector>

#include "load/connection.hpp"
#include "pairgate/client.hpp"
#include "peers/blst_peer.hpp"
#include "race.hpp"
#include "server_process/server_process.hpp"
#include "support/default_curve.hpp"
#include "workload.hpp"

namespace pairgate::bench {

// The peer's reply, for seconds_each().
std::string time_on(test::BlstPeer& blst, const char* work, const Workload& workload);

// The races refer to this object, which must outlive them.
class Races {
 public:
  std::vector<Race> against_blst();
  std::vector<Race> against_mcl();
  // Here the rival is Pairgate itself, on a batch with no bad signature.
  std::vector<Race> against_clean_batches();
  // And here on one thread, on smaller batches, or as the server behind the command.
  std::vector<Race> scaling();

  std::size_t server_bytes() const { return usual_.process.resident_bytes(); }

 private:
  using Peer = test::BlstPeer;
  using Keys = std::vector<bls::SecretKey>;

  // One worker, as a peer has one thread. It also keeps every checked key in one cache.
  struct Server {
    explicit Server(const std::vector<std::string>& environment = {})
        : process({"--threads", "1"}, environment) {}

    // With `step` items to a call.
    Timed verifying(const Workload& workload, std::size_t step = batch_size);

    test::ServerProcess process;
    Client client{{.server = process.address(), .insecure = true}};
    std::string kernel = client.server_info().kernel;
  };

  Race one_key_race(Server& server, Peer& peer, const Target& target);
  Race single_race(const bls12_381::Engine& engine, Peer& peer, const Target& target);
  void add_single_races(std::vector<Race>& races, Peer& peer);
  Round known_keys_round(const char* work, const Workload& workload);
  Round small_batches_round();
  Round callers_round();
  Round signing_round();
  Round command_round();

  Peer blst_;
  Peer mcl_{"mcl-peer"};
  Server usual_;
  std::optional<Server> on_adx_;
  load::Connection callers_{{.server = usual_.process.address(), .insecure = true}};
  Keys one_key_ = new_keys(Suite::g1_basic, 1);
  StoredKey stored_key_ = usual_.client.import_key("bench", one_key_.front());
  Keys g1_signers_ = new_keys(Suite::g1_basic, batch_size);
  Keys g2_signers_ = new_keys(Suite::g2_basic, batch_size);
};

}  // namespace pairgate::bench
