#include "cli/row_run.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t rows_at_once = 8192;

}  // namespace

RowRun::RowRun(const std::string& file, const std::string& encoding, Schema schema, Words words)
    : words_(words), file_(file, encoding, schema) {
  if (!file_.next(record_)) throw FileError("there are no rows to " + std::string(words.verb));
}

ExitStatus RowRun::run() {
  try {
    read_all();
  } catch (...) {
    summarise("Stopped early, after ");
    throw;
  }
  summarise("");
  return failed_ == 0 ? ExitStatus::success : ExitStatus::invalid;
}

void RowRun::read_all() {
  // Rows from a slow pipe are not kept waiting for a full batch.
  file_.source.while_waiting([this] { flush(); });
  try {
    do {
      RowResult row;
      bytes_ += take(record_, row);
      bytes_ += row.id.size();
      rows_.push_back(std::move(row));
      if (rows_.size() >= rows_at_once || bytes_ >= a_whole_batch) flush();
    } while (file_.next(record_));
  } catch (const FileError&) {
    flush();
    throw;
  }
  flush();
}

void RowRun::flush() {
  if (rows_.empty()) return;
  const std::string lines = finish(rows_, done_);
  std::string faults;
  for (const RowResult& row : rows_) {
    if (row.reason.empty()) continue;
    append_fault(faults, row);
    ++failed_;
  }
  progress_.erase();
  Stream::standard_output().write(lines);
  Stream::standard_error().write(faults);
  done_ += rows_.size();
  rows_.clear();
  bytes_ = 0;
  progress_.show(file_.source.share_read(), count_of_rows(done_));
}

void RowRun::summarise(std::string_view opening) {
  progress_.erase();
  if (done_ == 0) return;
  note(fmt::format("{}{}: {} {}, {} failed", opening, count_of_rows(done_),
                   with_commas(done_ - failed_), words_.past, with_commas(failed_)));
}

}  // namespace pairgate::cli
