#include "cmdline/output/json.hpp"

#include "base/text.hpp"

namespace pairgate::cmdline {
namespace {

void append(std::string& out, const std::string& text) { append_json_string(out, text); }
void append(std::string& out, const JsonObject& object) { out += object.text(); }

template <class Entry>
void append(std::string& out, const std::vector<Entry>& entries) {
  out += '[';
  for (const Entry& entry : entries) {
    if (&entry != entries.data()) out += ',';
    append(out, entry);
  }
  out += ']';
}

}  // namespace

std::string& JsonObject::start(std::string_view name) {
  if (!members_.empty()) members_ += ',';
  append_json_string(members_, name);
  return members_ += ':';
}

JsonObject& JsonObject::add(std::string_view name, std::string_view text) {
  append_json_string(start(name), text);
  return *this;
}

JsonObject& JsonObject::add(std::string_view name, std::uint64_t number) {
  start(name) += std::to_string(number);
  return *this;
}

JsonObject& JsonObject::add(std::string_view name, const JsonObject& object) {
  append(start(name), object);
  return *this;
}

JsonObject& JsonObject::add(std::string_view name, const std::vector<std::string>& texts) {
  append(start(name), texts);
  return *this;
}

JsonObject& JsonObject::add(std::string_view name,
                            const std::vector<std::vector<std::string>>& lists) {
  append(start(name), lists);
  return *this;
}

JsonObject& JsonObject::add(std::string_view name, const std::vector<JsonObject>& objects) {
  append(start(name), objects);
  return *this;
}

JsonObject& JsonObject::add_flag(std::string_view name, bool flag) {
  start(name) += flag ? "true" : "false";
  return *this;
}

JsonObject& JsonObject::add_unless_empty(std::string_view name, std::string_view text) {
  return text.empty() ? *this : add(name, text);
}

}  // namespace pairgate::cmdline
