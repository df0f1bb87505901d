#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pairgate/v1/verification.pb.h"
#include "services/allowance.hpp"
#include "services/open_items.hpp"
#include "services/sliced_job.hpp"

namespace pairgate::services {

// Judges a list of items. A subclass owns the request that holds them, and shapes the response.
class VerifyJob : public SlicedJob {
 public:
  Plan plan() const final;
  std::string respond() final;

 protected:
  using SlicedJob::SlicedJob;

  // Takes one or more items, which must last as long as the job.
  void prepare(const service::Request& request, std::vector<const v1::VerifyItem*> items,
               std::size_t request_memory, const std::string& default_suite = {});

  std::size_t item_count() const { return items_.size(); }
  void write_verdict(std::size_t index, v1::Verdict& out) const;

 private:
  virtual std::string encode_response() const = 0;
  void find_key(const service::Request& request, const std::string& name);
  Suite suite_of(const v1::VerifyItem& item) const;
  void enter(std::size_t index, std::size_t part);
  Steps work(std::size_t part) final;
  static void run_merged(std::span<Job* const> jobs);

  std::vector<const v1::VerifyItem*> items_;
  std::vector<std::uint8_t> weights_;
  std::string default_suite_;
  // As they were when the request arrived. Null for a name that no key has.
  std::map<std::string_view, keys::KeyRing::KeyPtr> keys_;
  std::size_t memory_ = 0;
  std::size_t charge_ = 0;
  Allowance allowance_;
  bool may_merge_ = true;
  bool was_merged_ = false;
  std::vector<Verdict> verdicts_;
  // For each part. A doubt is why an item could not be judged.
  std::vector<OpenItems> open_;
  std::vector<std::exception_ptr> doubts_;
};

}  // namespace pairgate::services
