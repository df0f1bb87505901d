#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pairgate/bls.hpp"
#include "pairgate/v1/verification.pb.h"
#include "runtime/job.hpp"
#include "services/slicing.hpp"

namespace pairgate::services {

// Judges a list of items. A subclass owns the request that holds them, and shapes the response.
class VerifyJob : public runtime::Job {
 public:
  runtime::WorkerPool::Lane lane() const final { return slicing_.lane; }
  std::size_t slices() const final { return slicing_.slices(); }
  void run(std::size_t slice) final;

 protected:
  VerifyJob(const bls::Verifier& verifier, std::size_t threads)
      : verifier_(verifier), threads_(threads) {}

  // Takes one or more items, which must last as long as the job.
  void plan(std::vector<const v1::VerifyItem*> items, const std::string& default_suite = {});

  std::size_t item_count() const { return items_.size(); }
  void write_verdict(std::size_t index, v1::Verdict& out) const;

 private:
  const bls::Verifier& verifier_;
  std::size_t threads_;
  std::vector<const v1::VerifyItem*> items_;
  std::string default_suite_;
  Slicing slicing_{};
  std::vector<Verdict> verdicts_;
};

}  // namespace pairgate::services
