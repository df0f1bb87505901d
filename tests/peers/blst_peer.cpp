#include "peers/blst_peer.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace pairgate::test {

BlstPeer::BlstPeer(const std::string& program) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::string path = PAIRGATE_PEERS + program;
  const std::array<char*, 2> arguments{path.data(), nullptr};
  const int error =
      posix_spawn(&process_, path.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  socket_ = ends[0];
  if (error != 0) {
    close(socket_);
    throw std::system_error(error, std::generic_category(),
                            "cannot start " + path + ", which ./dev interop and bench build");
  }
}

BlstPeer::~BlstPeer() {
  close(socket_);  // the peer stops at the end of its input
  waitpid(process_, nullptr, 0);
}

std::string BlstPeer::verify(const VerifyItem& item) {
  const std::optional<Suite> suite = parse_suite(item.suite);
  if (!suite) throw std::invalid_argument("no such suite");
  return ask("scheme", *suite, "verify",
             item.public_keys.empty() ? std::vector<Bytes>{item.public_key} : item.public_keys,
             item.message ? std::vector<Bytes>{*item.message} : item.messages, item.signature,
             bytes_of(item.dst));
}

std::string BlstPeer::encode(const std::vector<Bytes>& list) {
  std::string field;
  for (const Bytes& entry : list) field += to_hex(entry) + ',';
  return field;
}

std::string BlstPeer::exchange(std::string_view request) const {
  const auto length = [](ssize_t result) {
    if (result <= 0) throw std::runtime_error("the blst peer stopped");
    return static_cast<std::size_t>(result);
  };
  while (!request.empty())
    request.remove_prefix(length(send(socket_, request.data(), request.size(), MSG_NOSIGNAL)));

  std::string reply;
  std::array<char, 512> buffer{};
  while (!reply.ends_with('\n'))
    reply.append(buffer.data(), length(recv(socket_, buffer.data(), buffer.size(), 0)));
  reply.pop_back();
  return reply;
}

}  // namespace pairgate::test
