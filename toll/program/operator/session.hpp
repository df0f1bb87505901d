// What the operator's commands share: the server, and its periods and currency.
#pragma once

#include <algorithm>

#include "base/text.hpp"
#include "cmdline/output/stream.hpp"
#include "pairgate/toll/v1/operator.pb.h"
#include "program/operator/cells.hpp"
#include "program/operator/commands.hpp"
#include "program/operator/views.hpp"
#include "protocol/link.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::operating {

class Session : public Link {
 public:
  explicit Session(const GlobalOptions& global)
      : Link(impatient(global.client)), json(global.json) {}

  // By its name in any letter case, or else by its number.
  const v1::Period& period(std::string_view typed) const {
    const v1::Period* found = periods.named(lower_case(typed));
    if (!found) found = periods.find(whole_number(typed).value_or(0));
    if (found) return *found;
    throw std::invalid_argument("there is no period " + excerpt(typed) + "; the newest is " +
                                newest().name());
  }
  // 0 if none was typed.
  std::uint32_t period_number(std::string_view typed) const {
    return typed.empty() ? 0 : period(typed).number();
  }
  const v1::Period& newest() const {
    if (const v1::Period* found = periods.newest()) return *found;
    throw std::invalid_argument("no period is announced yet: see pairgate-toll period announce");
  }

  Money amount(std::string_view typed) const {
    return parse_money(typed, newest().tariff().currency(), newest().tariff().decimals());
  }
  // For a sentence.
  std::string money(Money value) const {
    return money_cell(value, periods).shown + ' ' + newest().tariff().currency();
  }
  Row row(const google::protobuf::Message& message) const { return describe(message, periods); }

  // The row in JSON, and the sentence for people.
  ExitStatus report(const Row& result, const std::string& sentence) const {
    json ? result.print(true) : say(sentence);
    return ExitStatus::success;
  }
  ExitStatus show(const Row& result) const {
    result.print(json);
    return ExitStatus::success;
  }

  const bool json;
  const Schedule periods = schedule();

  // A person is waiting, and every command is safe to repeat.
  static ClientOptions impatient(ClientOptions options) {
    options.retry_timeout = std::chrono::seconds(5);
    return options;
  }
};

// The value that name_of() spells so, with dashes for underscores or not.
template <class Enum>
std::optional<Enum> value_named(std::string_view typed) {
  std::string name = lower_case(typed);
  std::replace(name.begin(), name.end(), '-', '_');
  const auto& type = *google::protobuf::GetEnumDescriptor<Enum>();
  for (int i = 1; i < type.value_count(); ++i) {
    const int number = type.value(i)->number();
    if (value_name(type, number) == name) return static_cast<Enum>(number);
  }
  return std::nullopt;
}

}  // namespace pairgate::toll::operating
