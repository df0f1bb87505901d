#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "cli/verify/rows.hpp"
#include "cmdline/output/progress.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cli {

// Prints verdicts as they come, and keeps little more than counts.
class Report {
 public:
  explicit Report(bool json) : json_(json) {}

  void add(const Batch& batch);

  // `place` says where the rows were verified. An incomplete run says so before its counts.
  void summarise(std::string_view place, bool complete);

  bool all_valid() const { return invalid_ == 0; }

 private:
  double seconds() const;
  std::string rate() const;

  bool json_;
  Stream results_ = Stream::standard_output();
  ProgressBar progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string text_;
  std::uint64_t rows_ = 0;
  std::uint64_t invalid_ = 0;
  std::uint64_t valid_proofs_ = 0;
  std::map<std::string_view, std::uint64_t> reasons_;
  std::string first_invalid_;  // for the summary that goes with JSON
};

}  // namespace pairgate::cli
