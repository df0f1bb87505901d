// Pairgate's side of the rows that need no server. Each returns the seconds for one item.
#pragma once

#include "support/default_curve.hpp"
#include "workload.hpp"

namespace pairgate::bench {

// The adx engine if that is not the one in use, and this CPU runs it.
const bls12_381::Engine* spare_adx_engine();

// Each is a Miller loop with no precomputed lines and a final exponentiation, `step` to a call.
double time_pairings(const bls12_381::Engine& engine, std::size_t count, std::size_t step);

// As bls::verify: no key is remembered.
double time_singles(const bls12_381::Engine& engine, const Workload& workload);

// CPU time, with `step` items to a call.
double time_batches(const Workload& workload, std::size_t step);

// Wall time. The threads share one verifier, and each verifies the whole batch several times.
double time_threads(const Workload& workload, std::size_t threads);

}  // namespace pairgate::bench
