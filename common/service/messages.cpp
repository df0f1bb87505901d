#include "service/messages.hpp"

#include <string>

#include "refusal/refusal.hpp"
#include "wire/limits.hpp"
#include "wire/value_count.hpp"

namespace pairgate::service {
namespace {

// A field takes two bytes at least, so most requests are too short to need counting.
constexpr std::size_t max_uncounted_bytes = 2 * wire::max_request_values;

Refusal not_a(const google::protobuf::Message& message) {
  return {Refusal::Code::invalid_argument, "MALFORMED_REQUEST",
          "the request is not a " + std::string(message.GetTypeName()) +
              ", or a string in it is not UTF-8"};
}

void require_at_most(std::size_t count, std::size_t most, const char* what) {
  if (count <= most) return;
  const std::string limit = std::to_string(most);
  throw Refusal(Refusal::Code::invalid_argument, "TOO_MANY_FIELDS",
                "a request may hold at most " + limit + ' ' + what + "; split it",
                {{"limit", limit}});
}

}  // namespace

bool field_count_exceeds(std::string_view bytes, int field_number, std::size_t limit) {
  return wire::count_field(bytes, field_number, limit) > limit;
}

void decode(std::string_view bytes, google::protobuf::Message& message) {
  if (bytes.size() > max_uncounted_bytes) {
    const wire::ValueCount count = wire::count_values(bytes, *message.GetDescriptor());
    if (count.is_malformed) throw not_a(message);
    require_at_most(count.values, wire::max_request_values,
                    "strings, messages, list entries and unknown fields");
    require_at_most(count.fields, wire::max_request_fields, "fields");
  }
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) throw not_a(message);
}

}  // namespace pairgate::service
