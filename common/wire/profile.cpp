#include "wire/profile.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml_file.hpp"
#include "wire/address.hpp"

namespace pairgate::wire {
namespace {

constexpr int format_version = 1;
// Room for a system's whole bundle of roots.
constexpr std::size_t max_part_bytes = 768 << 10;

constexpr auto known_names = std::to_array<std::string_view>(
    {"version", "server", "server_name", "ca", "ca_file", "certificate", "certificate_file",
     "private_key", "private_key_file", "api_key", "api_key_file"});

// The value of `name`, or the content of the file that `name`_file gives.
std::string inline_or_file(const TomlFile& toml, const std::string& name) {
  const std::string file_name = name + "_file";
  const auto file = toml.path(file_name);
  auto value = toml.text(name);
  if (!file) return std::move(value).value_or("");
  if (value) throw toml.error(file_name, "and \"" + name + "\" are both set: keep one");

  std::error_code failure;
  // The message leaves out the path, which may be a secret under the wrong name.
  if (!std::filesystem::exists(*file, failure) && name == "api_key")
    throw toml.error(file_name, "names a file that does not exist");
  if (!std::filesystem::exists(*file, failure) && !failure && name == "certificate") {
    throw toml.error(file_name,
                     "is unusable: " + quoted(*file) +
                         " is missing. A server's admin.toml works only beside its state folder: "
                         "put that back, or run reset-admin on the server. For another machine, "
                         "make a profile with `pairgate caller credential admin --out FILE`, or "
                         "`pairgate-toll operators add NAME --out FILE`");
  }
  SecretText content;
  try {
    content = read_private(*file, max_part_bytes);
  } catch (const std::invalid_argument& cause) {
    throw toml.error(file_name, std::string("is unusable: ") + cause.what());
  }
  std::string_view text = view(content);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos)
    throw toml.error(file_name, "names a file that is UTF-16, or is not text: save it as UTF-8");
  if (trimmed(text).empty()) throw toml.error(file_name, "names a file that is empty");
  return std::string(text);
}

void append(SecretText& out, std::string_view text) {
  out.insert(out.end(), text.begin(), text.end());
}

// Written here, because toml++ would leave copies of the secrets in a stream's buffers.
void append_setting(SecretText& out, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  const bool many_lines = value.find('\n') != std::string_view::npos;
  append(out, name);
  append(out, many_lines ? " = \"\"\"\n" : " = \"");
  for (const char c : value) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\' || byte == 0x7f || (byte < ' ' && c != '\n')) {
      append(out, fmt::format("\\u{:04X}", byte));
    } else {
      out.push_back(c);
    }
  }
  append(out, many_lines ? "\"\"\"\n" : "\"\n");
}

void wipe(std::string& secret) { pairgate::wipe(secret.data(), secret.size()); }

}  // namespace

Profile::~Profile() {
  wipe(private_key);
  wipe(api_key);
}

Profile read_profile(const std::filesystem::path& file) {
  const TomlFile toml(file, known_names, format_version);
  Profile profile;
  profile.server = toml.text("server").value_or("");
  try {
    if (!profile.server.empty()) parse_addresses(profile.server);
  } catch (const std::invalid_argument& cause) {
    throw toml.error("server", std::string("is wrong: ") + cause.what());
  }
  profile.server_name = toml.text("server_name").value_or("");
  profile.ca = inline_or_file(toml, "ca");
  profile.certificate = inline_or_file(toml, "certificate");
  profile.private_key = inline_or_file(toml, "private_key");
  std::string api_key = inline_or_file(toml, "api_key");
  profile.api_key = trimmed(api_key);
  wipe(api_key);
  return profile;
}

CredentialFiles credential_files_in(const std::filesystem::path& file) {
  const TomlFile toml(file, known_names, format_version);
  return {toml.path("certificate_file").value_or(""), toml.path("private_key_file").value_or("")};
}

SecretText profile_text(const Profile& profile, const CredentialFiles& files) {
  const bool names_files = !files.private_key.empty();
  SecretText out;
  append(out,
         names_files
             ? "# A Pairgate profile. It works only where the files that it names are.\n"
             : "# A Pairgate profile. Whoever can read it can call the server as its owner.\n");
  append(out, "version = " + std::to_string(format_version) + '\n');
  append_setting(out, "server", profile.server);
  append_setting(out, "server_name", profile.server_name);
  append_setting(out, "api_key", profile.api_key);
  append_setting(out, "ca", profile.ca);
  if (names_files) {
    append_setting(out, "certificate_file", files.certificate.string());
    append_setting(out, "private_key_file", files.private_key.string());
  } else {
    append_setting(out, "certificate", profile.certificate);
    append_setting(out, "private_key", profile.private_key);
  }
  return out;
}

void write_profile(const std::filesystem::path& file, const Profile& profile) {
  write_private(file, view(profile_text(profile)), Existing::replace);
}

}  // namespace pairgate::wire
