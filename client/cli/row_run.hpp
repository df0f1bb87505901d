#pragma once

#include <string>
#include <vector>

#include "cli/row.hpp"
#include "cmdline/errors.hpp"
#include "cmdline/output/progress.hpp"

namespace pairgate::cli {

// One pass over a file of rows, in batches, with a line of output for each.
class RowRun {
 public:
  virtual ~RowRun() = default;

  // Rows before a fault in the file still get their lines.
  ExitStatus run();

 protected:
  struct Words {
    std::string_view verb;  // such as "sign"
    std::string_view past;
  };

  // In bytes that were kept.
  static constexpr std::size_t a_whole_batch = std::size_t{4} << 20;

  // Throws FileError if the file has no rows.
  RowRun(const std::string& file, const std::string& encoding, Schema schema, Words words);

  // Keeps the record's input, unless it gives the row a reason. Returns the bytes that it kept.
  virtual std::size_t take(const Record& record, RowResult& row) = 0;
  // Works on all that was kept, and forgets it. Returns the lines, and may give rows a reason.
  virtual std::string finish(std::span<RowResult> rows, std::uint64_t first_index) = 0;

 private:
  void read_all();
  void flush();
  void summarise(std::string_view opening);

  Words words_;
  RowFile file_;
  Record record_;
  ProgressBar progress_;
  std::vector<RowResult> rows_;
  std::size_t bytes_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t failed_ = 0;
};

}  // namespace pairgate::cli
