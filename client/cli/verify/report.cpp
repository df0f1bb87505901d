#include "cli/verify/report.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "base/text.hpp"

namespace pairgate::cli {
namespace {

constexpr std::uint64_t most_named_beside_json = 10;

void append_json_line(std::string& out, std::uint64_t index, const Row& row) {
  const auto append_member = [&](std::string_view opening, std::string_view text) {
    if (text.empty()) return;
    out += opening;
    append_json_string(out, text);
  };
  out.append(R"({"index":)").append(std::to_string(index));
  out.append(R"(,"valid":)").append(row.valid ? "true" : "false");
  append_member(R"(,"reason":)", row.reason);
  out.append(R"(,"line":)").append(std::to_string(row.line));
  append_member(R"(,"id":)", row.id);
  if (row.key_version != 0)
    out.append(R"(,"key_version":)").append(std::to_string(row.key_version));
  append_member(R"(,"detail":)", row.detail);
  out += "}\n";
}

}  // namespace

void Report::add(const Batch& batch) {
  text_.clear();
  for (const Row& row : batch.rows) {
    if (json_) append_json_line(text_, rows_, row);
    ++rows_;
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

void Report::summarise(std::string_view engine, bool complete) {
  progress_.erase();
  if (rows_ == 0) return;
  std::ostringstream summary;
  summary << first_invalid_;
  if (json_ && invalid_ > most_named_beside_json)
    summary << "and " << with_commas(invalid_ - most_named_beside_json) << " more\n";
  summary << (complete ? "" : "Stopped early, after ") << count_of_rows(rows_) << ": "
          << with_commas(rows_ - invalid_) << " valid, " << with_commas(invalid_) << " invalid";
  const char* separator = " (";
  for (const auto& [reason, count] : reasons_) {
    summary << separator << with_commas(count) << ' ' << reason;
    separator = ", ";
  }
  summary << (reasons_.empty() ? "\n" : ")\n") << std::fixed << std::setprecision(2) << seconds()
          << " s, " << rate() << ", " << printable(engine) << '\n';
  (json_ ? Stream::standard_error() : results_).write(summary.str());
}

double Report::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::string Report::rate() const {
  return with_commas(std::llround(static_cast<double>(rows_) / seconds())) + " rows/s";
}

}  // namespace pairgate::cli
