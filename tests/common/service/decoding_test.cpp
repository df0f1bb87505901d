#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "pairgate/toll/v1/operator.pb.h"
#include "pairgate/toll/v1/registration.pb.h"
#include "pairgate/toll/v1/verify.pb.h"
#include "pairgate/v1/verification.pb.h"
#include "refusal/refusal.hpp"
#include "service/messages.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "wire/limits.hpp"
#include "wire/tuning.hpp"
#include "wire/value_count.hpp"

namespace pairgate::test {
namespace {

using namespace std::string_literals;
using wire::max_request_fields;
using wire::max_request_values;

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

std::string inside(int number, const std::string& content) {
  std::array<std::uint8_t, 10> size{};
  auto* const end =
      google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(content.size(), size.data());
  return static_cast<char>(number << 3 | 2) + std::string(size.data(), end) + content;
}

// "OK", or the reason and the limit. A refusal must come before anything is allocated.
template <class Message>
std::string decoding(const std::string& bytes) try {
  Message message;
  try {
    service::decode(bytes, message);
  } catch (const Refusal&) {
    CHECK(message.SpaceUsedLong() == Message().SpaceUsedLong());
    throw;
  }
  CHECK(message.SpaceUsedLong() < 48 << 20);
  return "OK";
} catch (const Refusal& refusal) {
  const auto limit = refusal.metadata().find("limit");
  if (limit == refusal.metadata().end()) return refusal.reason();
  CHECK(std::string_view(refusal.what()).find(limit->second) != std::string_view::npos);
  return refusal.reason() + ' ' + limit->second;
}

TEST_CASE("a request of too many values is refused undecoded, whatever they are and however deep") {
  const std::string value = GENERATE("\x32\0"s,       // an entry of a list
                                     "\x12\0"s,       // one field, again and again
                                     "\x7a\0"s,       // an unknown field
                                     "\x78\0"s,       // an unknown number
                                     "\x10\0"s,       // a known field with the wrong wire type
                                     "\x4d...."s,     // a known number with the wrong wire type
                                     "\x7b\x7c"s,     // a group
                                     "\xb2\x80\0\0"s  // a tag that is longer than it need be
  );
  const auto request = [&](std::size_t count) { return inside(1, times(count - 1, value)); };
  CHECK(decoding<v1::VerifyRequest>(request(max_request_values)) == "OK");
  CHECK(decoding<v1::VerifyRequest>(request(max_request_values + 1)) == "TOO_MANY_FIELDS 262144");
}

TEST_CASE("values count together, in every list and group") {
  const std::string refused = "TOO_MANY_FIELDS 262144";
  const std::string record = inside(6, times(256, "\x2a\0"s));
  CHECK(decoding<toll::v1::UploadRequest>(times(4096, record)) == refused);
  CHECK(decoding<v1::BatchVerifyRequest>(times(max_request_values, "\x0a\0"s)) == "OK");
  CHECK(decoding<v1::BatchVerifyRequest>(times(2'000'000, "\x0a\0"s)) == refused);
  // In a group, the number of a declared field means nothing.
  CHECK(decoding<v1::VerifyItem>('\x7b' + times(max_request_values, "\x48\0"s) + '\x7c') ==
        refused);
  CHECK(decoding<toll::v1::PresentReceiptsRequest>(inside(4, std::string(1 << 20, 1))) == refused);
}

TEST_CASE("numbers take no memory, and have a limit for the time that they take") {
  CHECK(decoding<v1::VerifyItem>(times(max_request_fields, "\x48\1")) == "OK");
  const std::string flood = times(2'000'000, "\x48\1");
  CHECK(decoding<v1::VerifyItem>(flood) == "TOO_MANY_FIELDS 524288");
  CHECK(wire::count_values(flood, *v1::VerifyItem::descriptor()).fields == max_request_fields + 1);
  CHECK(wire::count_field(flood + "\x32\0"s, 6, 0) == 0);
}

TEST_CASE("a large malformed request is refused undecoded") {
  const std::string many = times(1'000'000, "\x32\0"s);
  const std::string cut = inside(1, many).substr(0, many.size());
  const std::string padding = inside(15, std::string(1 << 20, 0));
  for (const std::string& bytes : {cut, padding + '\x7b', padding + '\x7c', padding + '\x0e',
                                   padding + '\0', std::string(1 << 20, '\x7b')})
    CHECK(decoding<v1::VerifyRequest>(bytes) == "MALFORMED_REQUEST");
  CHECK(decoding<v1::VerifyRequest>(padding + std::string(100, '\x7b') +
                                    std::string(100, '\x7c')) == "OK");
}

TEST_CASE("the largest requests that the limits promise are decoded") {
  const std::string lists = times(65'536, inside(6, "key") + inside(7, "message"));
  CHECK(decoding<v1::VerifyRequest>(inside(1, lists)) == "OK");

  const std::string item = inside(1, "suite") + inside(2, "key") + inside(3, "message") +
                           inside(4, "signature") + inside(5, "tag") + inside(8, "name") + "\x48\1";
  CHECK(decoding<v1::BatchVerifyRequest>(times(16'384, inside(1, item))) == "OK");

  toll::v1::AnnouncePeriodRequest announcement;
  for (int i = 0; i < 4096; ++i) {
    toll::v1::Zone& zone = *announcement.mutable_tariff()->add_zones();
    zone.set_name("zone");
    for (int corner = 0; corner < 19; ++corner) {
      toll::v1::Position& position = *zone.add_outline();
      position.set_latitude_e7(500'000'000);
      position.set_longitude_e7(100'000'000);
    }
  }
  CHECK(decoding<toll::v1::AnnouncePeriodRequest>(announcement.SerializeAsString()) == "OK");
}

TEST_CASE("the count takes whatever the decoder takes, and misses no memory") {
  const std::string alphabet = "\0\1\2\4\x08\x0a\x0d\x22\x2a\x32\x78\x7a\x7b\x7c\x80\xb2"s;
  const std::size_t empty = toll::v1::UploadRequest().SpaceUsedLong();
  wire::silence_grpc_log();
  Seeded random;
  int decoded = 0;
  for (int round = 0; round < 50'000; ++round) {
    std::string bytes(random.below(9), 0);
    for (char& byte : bytes) byte = alphabet[random.below(alphabet.size())];
    if (round % 2 == 0) bytes = inside(6, bytes);
    toll::v1::UploadRequest message;
    const wire::ValueCount count =
        wire::count_values(bytes, *toll::v1::UploadRequest::descriptor());
    if (!message.ParseFromString(bytes)) continue;
    ++decoded;
    REQUIRE_FALSE(count.is_malformed);
    REQUIRE(message.SpaceUsedLong() <= empty + 256 * count.values);
  }
  CHECK(decoded > 5000);
}

}  // namespace
}  // namespace pairgate::test
