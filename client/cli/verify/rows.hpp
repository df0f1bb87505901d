// The rows of `pairgate verify`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input/record.hpp"
#include "pairgate/types.hpp"

namespace pairgate::cli {

struct Row {
  std::uint64_t line = 0;
  std::string id;
  bool valid = false;
  std::string_view reason;  // a constant; empty if the row is valid or still to be judged
  std::string detail;
};

struct Batch {
  std::vector<Row> rows;
  std::vector<VerifyItem> items;     // one for each row that has no reason yet
  std::size_t bytes = 0;             // roughly, in memory
  std::optional<double> share_read;  // of the file, after the last of these rows

  // Adds a row of verify_schema(). Bad hex or a missing field settles it at once. Throws FileError,
  // and adds nothing, if it has no suite or its dst is in doubt.
  void add(const Record& record, std::string_view default_suite);

  // Settles the other rows, with one verdict for each item.
  void settle(std::vector<Verdict> verdicts);
};

Schema verify_schema();

}  // namespace pairgate::cli
