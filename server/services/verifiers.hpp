#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "pairgate/bls.hpp"

namespace pairgate::services {

// One verifier, with its cache of checked keys, for each worker. An unused worker has none.
class Verifiers {
 public:
  explicit Verifiers(std::size_t workers) : verifiers_(workers) {}

  std::vector<Verdict> verify_batch(std::size_t worker, std::span<const VerifyItem> items) {
    std::optional<bls::Verifier>& verifier = verifiers_.at(worker);
    try {
      return (verifier ? *verifier : verifier.emplace()).verify_batch(items);
    } catch (...) {
      verifier.reset();  // its cache may be half updated
      throw;
    }
  }

 private:
  std::vector<std::optional<bls::Verifier>> verifiers_;
};

}  // namespace pairgate::services
