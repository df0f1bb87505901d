#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "pairgate/types.hpp"
#include "pairgate/v1/verification.pb.h"
#include "service/job.hpp"
#include "service/messages.hpp"
#include "services/slicing.hpp"

namespace pairgate::services {

// Adds signatures up: each slice its own, and then the slices' sums.
class AggregateJob final : public service::Job {
 public:
  AggregateJob(std::string_view request, std::size_t threads);

  Plan plan() const override { return slicing_.plan(request_.memory(), slicing_.cost); }
  void run(std::size_t slice) override;
  std::string respond() override;

 private:
  struct Fault {
    std::size_t index;
    Reason reason;
  };

  service::Decoded<v1::AggregateRequest> request_;
  Suite suite_;
  Slicing slicing_{};
  // For each slice. Faults are kept until the end, so that the first is the one reported.
  std::vector<Bytes> sums_;
  std::vector<std::optional<Fault>> faults_;
};

}  // namespace pairgate::services
