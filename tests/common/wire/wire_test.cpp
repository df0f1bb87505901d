#include <stdexcept>
#include <string>

#include "base/text.hpp"
#include "support/catch.hpp"
#include "wire/address.hpp"
#include "wire/error_info.hpp"

namespace pairgate::test {
namespace {

using namespace std::string_literals;

std::string loopback_of(const std::string& text) {
  const auto address = wire::as_loopback(wire::parse_address(text));
  return address ? address->text() : "none";
}

TEST_CASE("loopback addresses are recognised") {
  CHECK(loopback_of("127.0.0.1:80") == "127.0.0.1:80");
  CHECK(loopback_of("127.9.8.7:0") == "127.9.8.7:0");
  CHECK(loopback_of("LocalHost:65535") == "127.0.0.1:65535");
  CHECK(loopback_of("[::1]:80") == "[::1]:80");
}

TEST_CASE("no other address passes for loopback") {
  const std::string host = GENERATE("0.0.0.0", "[::]", "128.0.0.1", "192.0.2.1", "127.1",
                                    "127.0.0.1.invalid", "localhost.invalid", "[127.0.0.1]", "[]");
  CHECK(loopback_of(host + ":80") == "none");
}

TEST_CASE("a malformed address is refused") {
  const std::string text =
      GENERATE(""s, "localhost"s, ":80"s, "localhost:"s, "localhost:65536"s, "localhost:-1"s,
               "localhost:80x"s, "::1:80"s, "[::1]"s, "http://localhost:80"s, "localhost\0x:80"s);
  CHECK_THROWS_AS(wire::parse_address(text), std::invalid_argument);
}

TEST_CASE("printable text has no control character and no byte past ASCII") {
  CHECK(ascii_prefix("a \x1b[2J\n\x7f\xff~", 100) == "a ?[2J\?\?\?~");
  CHECK(ascii_prefix("abcdef", 3) == "abc");
}

TEST_CASE("a retry hint travels as a google.rpc.RetryInfo") {
  const std::chrono::milliseconds hint(1500);
  const grpc::Status status = wire::error_status(grpc::RESOURCE_EXHAUSTED, {"R", {}, hint}, "m");
  CHECK(wire::error_info(status).retry_after == hint);
  // An Any whose value has, in field 1, a Duration of 1 second and 500,000,000 nanoseconds.
  CHECK(status.error_details().ends_with(
      "type.googleapis.com/google.rpc.RetryInfo\x12\x0a\x0a\x08\x08\x01\x10\x80\xca\xb5\xee\x01"));
}

TEST_CASE("a status holds a google.rpc.Status with an ErrorInfo") {
  const grpc::Status status = wire::error_status(grpc::NOT_FOUND, {"R", {{"k", "v"}}}, "m");
  // Spelled out from google/rpc/status.proto and error_details.proto, in octal.
  const std::string info = "\012\001R\022\010pairgate\032\006\012\001k\022\001v";
  const std::string any = "\012\050type.googleapis.com/google.rpc.ErrorInfo\022\025" + info;
  CHECK(status.error_details() == "\010\005\022\001m\032\101" + any);

  const wire::ErrorInfo read = wire::error_info(status);
  CHECK(read.reason == "R");
  CHECK(read.metadata == std::map<std::string, std::string>{{"k", "v"}});
}

TEST_CASE("a status from elsewhere has no reason") {
  CHECK(wire::error_info({grpc::UNAVAILABLE, "m"}).reason.empty());
  CHECK(wire::error_info({grpc::UNAVAILABLE, "m", "\x1a\xff not a message"}).reason.empty());
}

}  // namespace
}  // namespace pairgate::test
