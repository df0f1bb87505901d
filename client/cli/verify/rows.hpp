// The rows of `pairgate verify`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/row.hpp"
#include "pairgate/types.hpp"

namespace pairgate::cli {

struct RowDefaults {
  std::string_view suite{};     // for rows that have a public key and no suite
  std::string_view key_name{};  // for rows that have no key
  bool has_server = true;
};

struct Batch {
  std::vector<RowResult> rows;
  std::vector<VerifyItem> items;     // one for each row that has no reason yet
  std::size_t bytes = 0;             // roughly, in memory
  std::optional<double> share_read;  // of the file, after the last of these rows

  // Adds a row of verify_schema(). Bad hex or a missing field settles it at once. Throws FileError,
  // and adds nothing, if it needs a suite or a server that it lacks, or its dst is in doubt.
  void add(const Record& record, const RowDefaults& defaults);

  // Settles the other rows, with one verdict for each item.
  void settle(std::vector<Verdict> verdicts);
};

Schema verify_schema(const RowDefaults& defaults = {});

}  // namespace pairgate::cli
