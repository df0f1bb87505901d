#include "proxy/proxy.hpp"

#include <string>

#include "support/catch.hpp"

namespace pairgate::proxy {
namespace {

using namespace std::string_literals;
using Catch::Contains;
using State = Header::State;

Ip ip(const char* text) { return boost::asio::ip::make_address(text); }

std::string binary(int command, int family, const std::string& rest) {
  return "\r\n\r\n\0\r\nQUIT\n"s + static_cast<char>(command) + static_cast<char>(family) +
         static_cast<char>(rest.size() >> 8) + static_cast<char>(rest.size()) + rest;
}

const std::string ports = "\xdc\x04\x01\xbb";
const std::string four = "\xc0\x00\x02\x07\x0a\x00\x00\x01"s + ports;
const std::string six =
    "\x20\x01\x0d\xb8" + std::string(11, 0) + '\x07' + std::string(16, 1) + ports;
const std::string mapped = std::string(10, 0) + "\xff\xff\xc0\x00\x02\x07"s + six.substr(16);

TEST_CASE("a header is incomplete until its last byte, and then gives its source") {
  const Endpoint from_four(ip("192.0.2.7"), 56324);
  const Endpoint from_six(ip("2001:db8::7"), 56324);
  const std::string ones = "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff";
  const std::vector<std::pair<std::string, std::optional<Endpoint>>> cases{
      {"PROXY TCP4 192.0.2.7 10.0.0.1 56324 443\r\n", from_four},
      {"PROXY TCP4 192.0.2.7 10.0.0.1 0 65535\r\n", Endpoint(ip("192.0.2.7"), 0)},
      {"PROXY TCP6 2001:DB8::7 ::1 56324 443\r\n", from_six},
      {"PROXY TCP6 ::ffff:192.0.2.7 ::1 56324 443\r\n", from_four},
      {"PROXY UNKNOWN\r\n", {}},
      {"PROXY UNKNOWN " + ones + ' ' + ones + " 65535 65535\r\n", {}},
      {binary(0x21, 0x11, four), from_four},
      {binary(0x21, 0x11, four + "\x04\x00\x02xy"s), from_four},
      {binary(0x21, 0x11, four + std::string(max_header_bytes - 28, 0)), from_four},
      {binary(0x21, 0x21, six), from_six},
      {binary(0x21, 0x21, mapped), from_four},
      {binary(0x21, 0x31, std::string(216, 'x')), {}},
      {binary(0x21, 0x00, ""), {}},
      {binary(0x21, 0x10, four), {}},
      {binary(0x20, 0x00, ""), {}},
      {binary(0x20, 0x11, four), {}},
      {binary(0x20, 0xff, ""), {}}};
  for (const auto& [bytes, source] : cases) {
    CAPTURE(bytes);
    for (std::size_t size = 0; size < bytes.size(); ++size)
      REQUIRE(parse_header(bytes.substr(0, size)).state == State::incomplete);
    for (const char* after : {"", "\x16\x03\x01\r\n"}) {
      const Header header = parse_header(bytes + after);
      CHECK(header.state == State::whole);
      CHECK(header.size == bytes.size());
      CHECK((header.source == source));
    }
  }
}

TEST_CASE("TLS and HTTP are told from a header by their first bytes") {
  for (const char* bytes : {"\x16", "PRI", "G", "PO", "proxy ", "PROXY\r\n", "\r\n\r\nG"})
    CHECK(parse_header(bytes).state == State::absent);
}

TEST_CASE("a header that breaks the specification is malformed") {
  for (const std::string& bytes :
       {"PROXY \r\n"s,
        "PROXY TCP4\r\n"s,
        "PROXY UNKNOWNS\r\n"s,
        "PROXY UDP4 192.0.2.7 10.0.0.1 1 2\r\n"s,
        "PROXY TCP6 192.0.2.7 10.0.0.1 1 2\r\n"s,
        "PROXY TCP4 192.0.2.7 ::1 1 2\r\n"s,
        "PROXY TCP4 192.0.2.07 10.0.0.1 1 2\r\n"s,
        "PROXY TCP4 192.0.2.7\0 10.0.0.1 1 2\r\n"s,
        "PROXY TCP6 fe80::1%1 ::1 1 2\r\n"s,
        "PROXY TCP4  192.0.2.7 10.0.0.1 1 2\r\n"s,
        "PROXY TCP4 192.0.2.7 10.0.0.1 01 2\r\n"s,
        "PROXY TCP4 192.0.2.7 10.0.0.1 65536 2\r\n"s,
        "PROXY TCP4 192.0.2.7 10.0.0.1 1\r\n"s,
        "PROXY TCP4 192.0.2.7 10.0.0.1 1 2 \r\n"s,
        "PROXY TCP4 192.0.2.7 10.0.0.1 1 2\nGET /\r\n"s,
        "PROXY UNKNOWN " + std::string(92, 'x') + "\r\n",
        binary(0x11, 0x11, four),
        binary(0x22, 0x11, four),
        binary(0x21, 0x41, four),
        binary(0x21, 0x13, four),
        binary(0x21, 0x11, four.substr(1)) + "more",
        binary(0x21, 0x21, six.substr(1)) + "more",
        binary(0x20, 0, std::string(max_header_bytes - 15, 0)).substr(0, 16)}) {
    CAPTURE(bytes);
    CHECK(parse_header(bytes).state == State::malformed);
  }
}

TEST_CASE("only the listed addresses and blocks are trusted") {
  const Trusted trusted(
      {"10.1.16.0/20", "192.0.2.7", "2001:db8:8000::/33", "::ffff:172.16.0.0/108"});
  for (const char* inside : {"10.1.16.0", "10.1.31.255", "::ffff:10.1.20.1", "192.0.2.7",
                             "2001:db8:ffff::1", "172.31.0.1"})
    CHECK(trusted.contains(ip(inside)));
  for (const char* outside : {"10.1.15.255", "10.1.32.0", "192.0.2.6", "2001:db8:7fff::1",
                              "172.32.0.1", "a01:1000::", "::10.1.20.1", "127.0.0.1"})
    CHECK_FALSE(trusted.contains(ip(outside)));
  CHECK_FALSE(Trusted().contains(ip("127.0.0.1")));
  CHECK(Trusted({"0.0.0.0/0"}).contains(ip("203.0.113.1")));
  CHECK_FALSE(Trusted({"0.0.0.0/0"}).contains(ip("::1")));
  CHECK_FALSE(Trusted({"::/0"}).contains(ip("::ffff:203.0.113.1")));
}

TEST_CASE("a mistaken block is refused with its cause") {
  const auto read = [](const char* text) { return Trusted({text}); };
  for (const char* text : {"", "proxy.example", "10.0.0/8", "10.0.0.1:80"})
    CHECK_THROWS_WITH(read(text), Contains("is not an IP address"));
  for (const char* text : {"10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1", "10.0.0.0/8/8"})
    CHECK_THROWS_WITH(read(text), Contains("from 0 to 32"));
  CHECK_THROWS_WITH(read("10.1.2.3/8"), Contains("10.1.2.3 for the one address, or 10.0.0.0/8"));
  CHECK_THROWS_AS(read("::ffff:0.0.0.0/95"), std::invalid_argument);
}

TEST_CASE("a client cannot choose its address by X-Forwarded-For") {
  const Trusted trusted({"10.0.0.0/8"});
  const auto client = [&](const char* header) {
    const auto address = forwarded_for(header, trusted);
    return address ? address->to_string() : "none";
  };
  for (const char* header :
       {"192.0.2.7", "198.51.100.1, 192.0.2.7", "nonsense,10.0.0.9,192.0.2.7 ,\t10.0.0.1, 10.0.0.2",
        "192.0.2.7:4711", "::ffff:192.0.2.7"})
    CHECK(client(header) == "192.0.2.7");
  for (const char* header : {"2001:db8::7", "[2001:db8::7]", "[2001:db8::7]:4711"})
    CHECK(client(header) == "2001:db8::7");
  CHECK(client("10.0.0.1, 10.0.0.2") == "10.0.0.1");
  for (const char* header : {"", ",", "[", "192.0.2.7, unknown", "192.0.2.7, unknown, 10.0.0.1"})
    CHECK(client(header) == "none");
}

TEST_CASE("limits count an IPv4 address alone, and IPv6 by the /64") {
  CHECK(holder_of(ip("192.0.2.7")) == "192.0.2.7");
  CHECK(holder_of(ip("::ffff:192.0.2.7")) == "192.0.2.7");
  CHECK(holder_of(ip("2001:db8:0:1:ffff::7")) == "2001:db8:0:1::/64");
  CHECK(holder_of(ip("fe80::7%1")) == "fe80::/64");
}

}  // namespace
}  // namespace pairgate::proxy
