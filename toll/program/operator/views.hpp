// The toll's messages as rows, for operators and drivers alike.
#pragma once

#include "cmdline/output/stream.hpp"
#include "cmdline/output/table.hpp"
#include "protocol/schedule.hpp"

namespace pairgate::toll::operating {

using namespace cmdline;

// In major units for people, and in minor units in JSON.
Cell money_cell(Money amount, std::uint32_t decimals);
Cell money_cell(Money amount, const Schedule& schedule);

// In single quotes.
std::string for_a_shell(std::string_view word);

// A cell for each field, under its name. Times are in RFC 3339, bytes are in hex, and periods and
// the values of enums go by name.
Row describe(const google::protobuf::Message& message, const Schedule& schedule);

// With what it adds to its account's balance, as `amount`.
Row describe_entry(const v1::Entry& entry, const Schedule& schedule);

inline const Names case_columns{"id",   "open_time", "period", "plate", "account",
                                "kind", "proven",    "state",  "fine"};
// With its evidence.
void print_case(const v1::Case& toll_case, const Schedule& schedule, bool json);

// Give it each page in turn. In JSON, a line's `type` is account, bill or entry.
class StatementPrinter {
 public:
  StatementPrinter(Schedule schedule, bool json) : schedule_(std::move(schedule)), json_(json) {}

  void add(const v1::Statement& page);
  void finish();

 private:
  Schedule schedule_;
  bool json_;
  bool has_account_ = false;
  Table bills_{
      json_,
      {"period", "plate", "state", "issued", "refunded", "invalid", "seen", "price", "amount"}};
  Table entries_{json_, {"id", "time", "kind", "period", "plate", "amount", "reference", "reason"}};
};

}  // namespace pairgate::toll::operating
