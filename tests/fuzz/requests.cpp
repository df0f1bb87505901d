// What is read round a call: profiles, addresses, a request's fields, errors, and the console's
// forms.
#include "base/text.hpp"
#include "base/toml_file.hpp"
#include "console/form.hpp"
#include "harness.hpp"
#include "pairgate/toll/v1/registration.pb.h"
#include "pairgate/toll/v1/schedule.pb.h"
#include "service/messages.hpp"
#include "wire/address.hpp"
#include "wire/error_info.hpp"
#include "wire/profile.hpp"
#include "wire/tuning.hpp"
#include "wire/value_count.hpp"

namespace pairgate::fuzz {
namespace {

// A profile can name any file, and a run must read none but its own.
bool names_only_own_files(const std::filesystem::path& file) {
  constexpr auto names = std::to_array<std::string_view>(
      {"version", "server", "server_name", "ca", "ca_file", "certificate", "certificate_file",
       "private_key", "private_key_file", "api_key", "api_key_file"});
  const TomlFile toml(file, names, 1);
  return std::all_of(names.begin(), names.end(), [&](std::string_view name) {
    return !name.ends_with("_file") || toml.text(name).value_or("").find('/') == std::string::npos;
  });
}

auto fields_of(const wire::Profile& p) {
  return std::tie(p.server, p.server_name, p.ca, p.certificate, p.private_key, p.api_key);
}

bool check_profile(ByteView input) {
  wire::Profile profile;
  bool is_read = false;
  refuses<std::invalid_argument>([&] {
    if (!names_only_own_files(saved(input))) return;
    profile = wire::read_profile(scratch_file());
    is_read = true;
  });
  if (!is_read) return false;
  wire::write_profile(scratch_file(), profile);
  require(fields_of(wire::read_profile(scratch_file())) == fields_of(profile),
          "a profile survives being written");
  return true;
}

bool check_address(ByteView input) {
  wire::Address address;
  if (refuses<std::invalid_argument>([&] { address = wire::parse_address(text_in(input)); }))
    return false;
  require(wire::parse_address(address.text()).host == address.host, "an address reads back");
  const std::string host = wire::as_loopback(address).value_or(wire::Address{"127."}).host;
  require(host.starts_with("127.") || host.find_first_not_of("[]0:.") + 2 == host.size(),
          "only 127/8 and ::1 are loopback");
  return true;
}

// The count guards the decoder, so it must see every item that the decoder would make, even in a
// request that turns out to be malformed.
bool check_field_count(ByteView input) {
  using Page = toll::v1::GetScheduleResponse;
  Page page;
  const bool parses = page.ParseFromArray(input.data(), static_cast<int>(input.size()));
  // The decoder makes an item before it finds that item malformed.
  const int made = page.entries_size() - (parses ? 0 : 1);
  require(made <= 0 ||
              service::field_count_exceeds(text_in(input), Page::kEntriesFieldNumber, made - 1),
          "the count misses no item");
  require(
      !service::field_count_exceeds(text_in(input), Page::kEntriesFieldNumber, input.size() / 2),
      "the count invents no item");
  return parses;
}

// What the count finds malformed is never decoded, so it must take all that the decoder takes.
template <class Message>
bool check_value_count(ByteView input) {
  constexpr std::size_t most_bytes_for_value = 512;
  Message message;
  const std::size_t empty = message.SpaceUsedLong();
  const wire::ValueCount count = wire::count_values(text_in(input), *Message::descriptor());
  const bool parses = message.ParseFromArray(input.data(), static_cast<int>(input.size()));
  require(!parses || !count.is_malformed, "the count takes what the decoder takes");
  if (count.is_malformed) return false;
  require(2 * std::max(count.values, count.fields) <= input.size(), "a value takes two bytes");
  require(message.SpaceUsedLong() <= empty + 2 * input.size() + most_bytes_for_value * count.values,
          "the count misses no memory");
  return parses;
}

bool check_error_details(ByteView input) {
  constexpr auto code = grpc::StatusCode::UNAVAILABLE;
  const wire::ErrorInfo info = wire::error_info({code, "", std::string(text_in(input))});
  const wire::ErrorInfo again = wire::error_info(wire::error_status(code, info, "message"));
  require(info.retry_after.count() >= 0 && again.retry_after == info.retry_after &&
              again.reason == info.reason && again.metadata == info.metadata,
          "an error's details survive being sent");
  return !info.reason.empty();
}

bool check_form(ByteView input) {
  namespace console = toll::console;
  const std::string_view text = text_in(input);
  const std::string url = console::url_of("/", {{"a", std::string(text)}, {"b", "1"}});
  const console::Form written(std::string_view(url).substr(2));
  require(
      console::is_local_url(url) && view(written.secret("a")) == text && written.number("b") == 1,
      "any value survives a link");
  require(console::cookie_in(text, "a").find(';') == std::string_view::npos,
          "a cookie ends at its end");
  return !refuses<console::BadRequest>([&] {
    require(is_utf8(console::Form(text).text("a")), "a form's text is UTF-8");
    require(console::Form(text).number("b", 1000) <= 1000, "a form's number is in range");
  });
}

}  // namespace

Target requests() {
  wire::silence_grpc_log();
  wire::Profile profile;
  profile.server = "[::1]:50051";
  profile.ca = "-----BEGIN\n\"x\"\\\n";
  profile.api_key = "key";
  wire::write_profile(scratch_file(), profile);
  toll::v1::GetScheduleResponse page;
  page.set_size(3);
  for (const char* entry : {"a", "", "bc"}) page.add_entries(entry);
  const wire::ErrorInfo info{"BUSY", {{"limit", "4"}}, std::chrono::milliseconds(1500)};
  return {{"profile", check_profile, {content_of(scratch_file()), to_bytes("ca_file = 'file'\n")}},
          {"address", check_address, {to_bytes("[::1]:1"), to_bytes("127.0.0.1:50051")}},
          {"field_count", check_field_count, {to_bytes(page.SerializeAsString())}},
          {"nested_values",
           check_value_count<toll::v1::Tariff>,
           {to_bytes("\x2a\x06\x12\x04\x08\x01\x10\x01\x7b\x08\x01\x7c")}},
          {"packed_values",
           check_value_count<toll::v1::PresentReceiptsRequest>,
           {to_bytes("\x22\x03\x01\x02\x03\x20\x04\x32\x02\x08\x01")}},
          {"error",
           check_error_details,
           {to_bytes(wire::error_status(grpc::StatusCode::ABORTED, info, "no").error_details())}},
          {"form", check_form, {to_bytes("a=x+%C3%a9%0D%0A&b=12&c"), to_bytes("c=1; a=2")}}};
}

}  // namespace pairgate::fuzz
