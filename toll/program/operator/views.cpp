#include "program/operator/views.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll::operating {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// In the toll's API, a signed 64-bit number is a time or money, but for one.
Cell signed_cell(std::string_view name, std::int64_t value, const Schedule& schedule) {
  if (name.ends_with("time")) return Cell::time(value);
  return name == "clock_offset" ? Cell::number(value) : money_cell(value, schedule);
}

Cell period_cell(std::uint32_t number, const Schedule& schedule) {
  if (const v1::Period* period = schedule.find(number)) return Cell::text(period->name());
  return number == 0 ? Cell() : Cell::text(std::to_string(number));
}

Cell enum_cell(const google::protobuf::EnumDescriptor& type, int number) {
  if (number == 0) return {};
  std::string name = value_name(type, number);
  // As the command line spells them.
  if (&type == v1::Scheme_descriptor()) std::replace(name.begin(), name.end(), '_', '-');
  return Cell::text(name);
}

Cell real_cell(double value) {
  const std::string shortest = fmt::to_string(value);
  return Cell::number(shortest, Json::parse(shortest));  // so that 1 is not written 1.0
}

Cell degrees_cell(std::int32_t e7) { return Cell::number(money_text(e7, 7), e7 / 1e7); }

Cell cell_of(const Message& message, const FieldDescriptor* field, const Schedule& schedule) {
  const google::protobuf::Reflection& get = *message.GetReflection();
  if (field->is_repeated()) {
    Json items = Json::array();
    for (int i = 0; field->message_type() && i < get.FieldSize(message, field); ++i)
      items.push_back(describe(get.GetRepeatedMessage(message, field, i), schedule).as_json());
    return Cell::hidden(std::move(items));
  }
  if (field->has_presence() && !get.HasField(message, field)) return {};
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return Cell::number(get.GetInt32(message, field));
    case FieldDescriptor::CPPTYPE_INT64:
      return signed_cell(field->name(), get.GetInt64(message, field), schedule);
    case FieldDescriptor::CPPTYPE_UINT32:
      return field->name() == "period" ? period_cell(get.GetUInt32(message, field), schedule)
                                       : Cell::number(get.GetUInt32(message, field));
    case FieldDescriptor::CPPTYPE_UINT64:
      return Cell::number(get.GetUInt64(message, field));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return real_cell(get.GetDouble(message, field));
    case FieldDescriptor::CPPTYPE_BOOL:
      return Cell::flag(get.GetBool(message, field));
    case FieldDescriptor::CPPTYPE_ENUM:
      return enum_cell(*field->enum_type(), get.GetEnumValue(message, field));
    case FieldDescriptor::CPPTYPE_STRING: {
      const std::string value = get.GetString(message, field);
      return Cell::text(field->type() == FieldDescriptor::TYPE_BYTES ? to_hex(view_of(value))
                                                                     : value);
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return Cell::hidden(describe(get.GetMessage(message, field), schedule).as_json());
    default:
      return {};
  }
}

Row typed(std::string_view type, const Row& row) { return Row().set("type", type).append(row); }

}  // namespace

Cell money_cell(Money amount, std::uint32_t decimals) {
  return Cell::number(money_text(amount, decimals), amount);
}

Cell money_cell(Money amount, const Schedule& schedule) {
  const v1::Period* any = schedule.newest();
  return money_cell(amount, any ? any->tariff().decimals() : 0);
}

std::string for_a_shell(std::string_view word) {
  return '\'' + absl::StrReplaceAll(std::string(word), {{"'", R"('\'')"}}) + '\'';
}

Row describe(const Message& message, const Schedule& schedule) {
  const auto& type = *message.GetDescriptor();
  Row row;
  for (int i = 0; i < type.field_count(); ++i)
    row.set(type.field(i)->name(), cell_of(message, type.field(i), schedule));
  return row;
}

Row describe_entry(const v1::Entry& entry, const Schedule& schedule) {
  Money amount = 0;
  for (const v1::Posting& posting : entry.postings()) {
    if (posting.book() == "account" || posting.book() == "unenrolled") amount += posting.amount();
  }
  return describe(entry, schedule).set("amount", money_cell(amount, schedule));
}

void print_case(const v1::Case& toll_case, const Schedule& schedule, bool json) {
  describe(toll_case, schedule).print(json);
  if (json || toll_case.evidence().empty()) return;
  say("");
  Table table(false, {"time", "reader", "kind", "latitude", "longitude", "seen_class", "tokens"});
  for (const v1::Evidence& item : toll_case.evidence()) {
    Row row = describe(item, schedule);
    if (!item.broadcast().empty()) row.remove("tokens");
    table.add(row.set("latitude", degrees_cell(item.position().latitude_e7()))
                  .set("longitude", degrees_cell(item.position().longitude_e7())));
  }
  table.finish();
}

void StatementPrinter::add(const v1::Statement& page) {
  if (!std::exchange(has_account_, true)) {
    Row account = describe(page.account(), schedule_);
    if (const v1::Period* any = schedule_.newest())
      account.set("currency", any->tariff().currency());
    (json_ ? typed("account", account) : account).print(json_);
  }
  for (const v1::Bill& bill : page.bills()) {
    if (bills_.size() == 0 && !json_) say("");
    bills_.add(typed("bill", describe(bill, schedule_)));
  }
  for (const v1::Entry& entry : page.entries()) {
    if (entries_.size() == 0) bills_.finish();
    if (entries_.size() == 0 && !json_) say("");
    entries_.add(typed("entry", describe_entry(entry, schedule_)));
  }
}

void StatementPrinter::finish() {
  bills_.finish();
  entries_.finish();
}

}  // namespace pairgate::toll::operating
