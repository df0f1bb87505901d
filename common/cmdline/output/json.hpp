#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pairgate::cmdline {

// Writes a JSON object on one line, with its members in the order that they are added.
class JsonObject {
 public:
  JsonObject& add(std::string_view name, std::string_view text);
  JsonObject& add(std::string_view name, std::uint64_t number);
  JsonObject& add(std::string_view name, const JsonObject& object);
  JsonObject& add(std::string_view name, const std::vector<std::string>& texts);
  JsonObject& add(std::string_view name, const std::vector<std::vector<std::string>>& lists);
  JsonObject& add(std::string_view name, const std::vector<JsonObject>& objects);
  JsonObject& add_flag(std::string_view name, bool flag);
  JsonObject& add_unless_empty(std::string_view name, std::string_view text);

  std::string text() const { return '{' + members_ + '}'; }
  std::string line() const { return text() + '\n'; }

 private:
  std::string& start(std::string_view name);

  std::string members_;
};

}  // namespace pairgate::cmdline
