#include "cli/verify/report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/json.hpp"
#include "base/text.hpp"

namespace pairgate::cli {
namespace {

constexpr std::uint64_t most_named_beside_json = 10;

Json verdict_json(std::uint64_t index, const RowResult& row) {
  Json object;
  object["index"] = index;
  object["valid"] = row.valid;
  if (!row.reason.empty()) object["reason"] = row.reason;
  object["line"] = row.line;
  if (!row.id.empty()) object["id"] = row.id;
  if (row.is_proof) object["kind"] = "proof";
  if (row.key_version != 0) object["key_version"] = row.key_version;
  if (!row.detail.empty()) object["detail"] = row.detail;
  return object;
}

}  // namespace

void Report::add(const Batch& batch) {
  text_.clear();
  for (const RowResult& row : batch.rows) {
    if (json_) text_ += json_line(verdict_json(rows_, row));
    ++rows_;
    if (row.valid && row.is_proof) ++valid_proofs_;
    if (row.valid) continue;
    ++invalid_;
    ++reasons_[row.reason];
    if (!json_) {
      append_fault(text_, row);
    } else if (invalid_ <= most_named_beside_json) {
      append_fault(first_invalid_, row);
    }
  }
  if (!text_.empty() && results_.is_terminal()) progress_.erase();
  results_.write(text_);
  progress_.show(batch.share_read,
                 count_of_rows(rows_) + ", " + with_commas(invalid_) + " invalid, " + rate());
}

void Report::summarise(std::string_view place, bool complete) {
  progress_.erase();
  if (rows_ == 0) return;
  std::string summary = first_invalid_;
  if (json_ && invalid_ > most_named_beside_json)
    summary += "and " + with_commas(invalid_ - most_named_beside_json) + " more\n";
  summary +=
      fmt::format("{}{}: {} valid, {} invalid", complete ? "" : "Stopped early, after ",
                  count_of_rows(rows_), with_commas(rows_ - invalid_), with_commas(invalid_));
  std::vector<std::string> counts;
  counts.reserve(reasons_.size());
  for (const auto& [reason, count] : reasons_)
    counts.push_back(fmt::format("{} {}", with_commas(count), reason));
  if (!counts.empty()) summary += fmt::format(" ({})", fmt::join(counts, ", "));
  if (valid_proofs_ != 0) {
    summary += fmt::format("; {} of the valid rows {}", with_commas(valid_proofs_),
                           valid_proofs_ == 1 ? "is a proof of possession, not a signature"
                                              : "are proofs of possession, not signatures");
  }
  summary += fmt::format("\n{:.2f} s, {}, {}\n", seconds(), rate(), printable(place));
  (json_ ? Stream::standard_error() : results_).write(summary);
}

double Report::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string Report::rate() const {
  return with_commas(std::llround(static_cast<double>(rows_) / seconds())) + " rows/s";
}

}  // namespace pairgate::cli
