// What the benchmark compares.
#pragma once

#include <vector>

#include "load/generator.hpp"
#include "pairgate/client.hpp"
#include "peers/blst_peer.hpp"
#include "race.hpp"
#include "server_process/server_process.hpp"
#include "workload.hpp"

namespace pairgate::bench {

// The peer's reply, for seconds_each().
std::string time_on(test::BlstPeer& blst, const char* work, const Workload& workload);

// The races refer to this object, which must outlive them.
class Races {
 public:
  std::vector<Race> against_blst();
  // Here the rival is Pairgate itself, on a batch with no bad signature.
  std::vector<Race> against_clean_batches();

  std::size_t server_bytes() const { return server_.resident_bytes(); }

 private:
  Timed on_server(const Workload& workload);
  Timed on_blst(const char* work, const Workload& workload);
  Round batch_round(const char* work, const Workload& workload);
  Round callers_round();
  Round signing_round();
  Round single_round();
  Round pairing_round();

  test::BlstPeer blst_;
  // One worker, as blst has one thread. It also keeps every checked key in one cache.
  test::ServerProcess server_{{"--threads", "1"}};
  Client client_{{.server = server_.address(), .insecure = true}};
  load::Generator callers_{{.server = server_.address(), .insecure = true}, 1};
  std::string kernel_ = client_.server_info().kernel;
  std::vector<bls::SecretKey> one_key_ = new_keys(Suite::g1_basic, 1);
  StoredKey stored_key_ = client_.import_key("bench", one_key_.front());
  std::vector<bls::SecretKey> known_keys_ = new_keys(Suite::g2_basic, batch_size);
};

}  // namespace pairgate::bench
