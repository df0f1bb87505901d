// What the files that define Client's calls have in common.
#pragma once

#include "pairgate/client.hpp"
#include "sdk/async_pool.hpp"
#include "sdk/batch.hpp"
#include "sdk/connection.hpp"

struct pairgate::Client::State : sdk::Connection {
  // Null in the client that an asynchronous call is given, which must not keep the pool alive.
  std::shared_ptr<sdk::AsyncPool> pool;
};
