#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/channel_arguments.h>

#include <chrono>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "connection/resolver.hpp"
#include "pairgate/connection.hpp"
#include "wire/profile.hpp"

namespace pairgate::wire {

using Channel = std::shared_ptr<grpc::Channel>;

// gRPC's channels to one service. With several addresses, one balances over the replicas that are
// healthy. While there are none, or with one address, another goes to any server that answers: its
// own refusal says what is wrong and when to come back, and an operator can reach it to repair it.
class Channels {
 public:
  using Clock = std::chrono::steady_clock;

  Channels(const Profile& endpoint, const ClientOptions& options, Lookup lookup = system_lookup);

  // For the next attempt, or null if no name has an address. It waits, though never past `limit`,
  // for the first lookups and the first health checks.
  Channel pick(Clock::time_point limit);
  // Whether the last try at connecting failed at every address.
  bool is_unreachable();
  bool has_healthy_replica();

 private:
  // False if it is worth waiting for more addresses.
  bool update();
  Channel open(bool only_healthy) const;

  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  const grpc::ChannelArguments arguments_;

  std::mutex mutex_;
  Resolver resolver_;
  std::set<std::string> addresses_;
  Clock::time_point update_time_ = Clock::time_point::min();
  Clock::time_point lookups_due_ = Clock::time_point::max();
  Clock::time_point health_due_;
  Channel healthy_;
  Channel any_;
};

}  // namespace pairgate::wire
