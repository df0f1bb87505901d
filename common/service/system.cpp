#include "service/system.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace pairgate::service {

namespace asio = boost::asio;
namespace fs = std::filesystem;

void prepare_data_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) {
    throw std::invalid_argument("cannot use \"" + folder.string() +
                                "\" as the data folder: " + error.message());
  }
}

namespace {

sigset_t only_hangup() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGHUP);
  return set;
}

int open_hangups() {
  hold_hangups();
  const sigset_t set = only_hangup();
  const int descriptor = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
  if (descriptor < 0)
    throw std::system_error(errno, std::generic_category(), "cannot catch SIGHUP");
  return descriptor;
}

}  // namespace

void hold_hangups() {
  const sigset_t set = only_hangup();
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  // For a thread that a library has already started. Linux keeps a blocked signal all the same.
  if (std::signal(SIGHUP, SIG_IGN) == SIG_ERR)
    throw std::system_error(errno, std::generic_category(), "cannot catch SIGHUP");
}

struct Signals::State {
  void await_hangup() {
    hangups.async_read_some(asio::buffer(&hangup, sizeof hangup),
                            [this](const boost::system::error_code& error, std::size_t /*size*/) {
                              if (error) return;
                              request = Request::reload;
                              await_hangup();
                            });
  }

  asio::io_context context;
  asio::signal_set stops{context, SIGINT, SIGTERM};
  signalfd_siginfo hangup{};
  asio::posix::stream_descriptor hangups{context, open_hangups()};
  Request request = Request::none;
};

Signals::Signals() : state_(std::make_unique<State>()) {
  state_->stops.async_wait([this](const boost::system::error_code& /*error*/, int /*number*/) {
    state_->request = Request::stop;
    state_->stops.clear();
  });
  state_->await_hangup();
}

Signals::~Signals() = default;

Signals::Request Signals::wait_for(std::chrono::milliseconds time) {
  state_->context.run_one_for(time);
  return std::exchange(state_->request, Request::none);
}

}  // namespace pairgate::service
