#include "base/json.hpp"

#include "base/text.hpp"

namespace pairgate {

std::string json_text(const Json& value, int indent) {
  // printable() writes JSON's own escapes, and only a string can hold what needs one.
  return printable(value.dump(indent, ' ', false, Json::error_handler_t::replace), Lines::many);
}

}  // namespace pairgate
