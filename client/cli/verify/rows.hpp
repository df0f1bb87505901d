// The rows of `pairgate verify`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/row.hpp"
#include "cli/verify/terms.hpp"
#include "pairgate/types.hpp"

namespace pairgate::cli {

struct Batch {
  std::vector<RowResult> rows;
  std::vector<VerifyItem> items;     // one for each row that has no reason yet
  std::size_t bytes = 0;             // roughly, in memory
  std::optional<double> share_read;  // of the file, after the last of these rows

  // Adds a row of verify_schema(). Bad hex, a missing field or a conflict with the terms settles it
  // at once. Throws FileError, and adds nothing, if it needs a suite or a server that it lacks, or
  // its dst is in doubt.
  void add(const Record& record, const VerifyTerms& terms);

  // Settles the other rows, with one verdict for each item.
  void settle(std::vector<Verdict> verdicts);
};

Schema verify_schema(const VerifyTerms& terms = {});

}  // namespace pairgate::cli
