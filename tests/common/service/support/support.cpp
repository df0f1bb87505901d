#include "service_support/support.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "telemetry/log.hpp"
#include "tls/pem.hpp"

namespace pairgate::test {
namespace {

// NOLINTNEXTLINE(misc-misleading-bidirectional)
const std::string hostile_utf8 =
    "\"\\}\r\n{\"forged\":1}\x1b[2J\x7f\xc2\x9b\xe2\x80\xae\xf3\xa0\x81\x81 {} %n";
const std::string replacement = "\xef\xbf\xbd";

}  // namespace

const std::string hostile_text = hostile_utf8 + '\0' + "\xff\xed\xa0\x80";
const std::string hostile_text_read =
    hostile_utf8 + '\0' + replacement + replacement + replacement + replacement;

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

fs::path save(const fs::path& file, std::string_view text) {
  write_private(file, text, Existing::replace);
  return file;
}

int mode_of(const fs::path& file) { return static_cast<int>(fs::status(file).permissions()); }

std::size_t count_of(std::string_view part, std::string_view text) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

bool has_raw_bytes(std::string_view text) {
  const auto is_raw = [](char c) { return (c < ' ' || c > '~') && c != '\n'; };
  const std::size_t raw = std::count_if(text.begin(), text.end(), is_raw);
  return raw != replacement.size() * count_of(replacement, text);
}

std::vector<Event> events_in(const std::string& lines) {
  if (!lines.empty() && !lines.ends_with('\n')) throw std::runtime_error("a line is not ended");
  std::vector<Event> events;
  std::istringstream source(lines);
  for (std::string line; std::getline(source, line);) {
    Event& event = events.emplace_back();
    for (const auto& [name, value] : nlohmann::json::parse(line).get<nlohmann::json::object_t>())
      event[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return events;
}

CapturedLog::CapturedLog(int descriptor) : original_(dup(STDERR_FILENO)) {
  telemetry::flush_log();
  const int file = open((folder_.path() / "log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) throw std::runtime_error("cannot make the log's file");
  dup2(descriptor >= 0 ? descriptor : file, STDERR_FILENO);
  close(file);
}

CapturedLog::~CapturedLog() {
  telemetry::flush_log();
  dup2(original_, STDERR_FILENO);
  close(original_);
}

std::string CapturedLog::text() const {
  // Lines are written in order, so this one shows that the rest are there.
  static int marks = 0;
  const std::string mark = "mark " + std::to_string(++marks) + '.';
  telemetry::log(telemetry::Level::error, mark);
  const fs::path file = folder_.path() / "log";
  telemetry::flush_log();
  eventually([&] { return count_of(mark, text_of(file)) > 0; });
  const std::string all = text_of(file);
  return all.substr(0, all.rfind('\n', all.find(mark)) + 1);
}

Socket::Socket(std::uint16_t port) : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  const timeval patience{30, 0};
  if (descriptor_ < 0 ||
      setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
      connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw std::runtime_error("cannot connect to port " + std::to_string(port));
}

Socket::~Socket() { close(descriptor_); }

std::string Socket::exchange(std::string_view request) const {
  send(descriptor_, request.data(), request.size(), MSG_NOSIGNAL);
  std::string response;
  std::array<char, 4096> block{};
  ssize_t count = 0;
  while ((count = read(descriptor_, block.data(), block.size())) > 0)
    response.append(block.data(), count);
  if (count < 0 && errno == EAGAIN) throw std::runtime_error("the connection was left open");
  return response;
}

std::string http_get(std::uint16_t port, const std::string& path) {
  return Socket(port).exchange("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
}

secrets::Vault open_vault(const fs::path& data, const fs::path& state) {
  secrets::Vault vault(data, state);
  vault.use(vault.make_key(data));
  return vault;
}

OwnCa::OwnCa() : signer{{}, tls::generate_key()} {
  signer.chain = {tls::issue_root(signer.key, tls::next_days(1000))};
}

std::string OwnCa::pem() const { return tls::to_pem(signer.chain); }

tls::Settings OwnCa::issue(const fs::path& folder, const tls::Names& names,
                           tls::Period period) const {
  fs::create_directories(folder);
  const tls::Key key = tls::generate_key();
  return {.certificate = save(folder / "chain.pem",
                              tls::to_pem({tls::issue_server(signer, key, names, period)})),
          .private_key = save(folder / "key.pem", view(tls::private_pem(key))),
          .ca = save(folder / "ca.pem", pem()),
          .client_ca = {},
          .names = {}};
}

}  // namespace pairgate::test
