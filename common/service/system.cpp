#include "service/system.hpp"

#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <stdexcept>

namespace pairgate::service {

namespace asio = boost::asio;
namespace fs = std::filesystem;

void check_bindable(const wire::Address& address) {
  const std::string& host = address.host;
  const std::string ip = host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
  try {
    asio::io_context context;
    const auto found = asio::ip::tcp::resolver(context).resolve(
        ip, std::to_string(address.port), asio::ip::tcp::resolver::numeric_service);
    const asio::ip::tcp::acceptor probe(context, found.begin()->endpoint());
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + address.text() + ": " + error.code().message());
  }
}

void prepare_data_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) {
    throw std::invalid_argument("cannot use \"" + folder.string() +
                                "\" as the data folder: " + error.message());
  }
}

struct StopSignal::State {
  asio::io_context context;
  asio::signal_set signals{context, SIGINT, SIGTERM};
};

StopSignal::StopSignal() : state_(std::make_unique<State>()) {
  state_->signals.async_wait([](const boost::system::error_code&, int) {});
}

StopSignal::~StopSignal() = default;

bool StopSignal::wait_for(std::chrono::milliseconds time) {
  if (state_->context.run_one_for(time) == 0) return false;
  state_->signals.clear();
  return true;
}

}  // namespace pairgate::service
