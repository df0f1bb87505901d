#include "telemetry/http_endpoint.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <deque>
#include <stdexcept>
#include <thread>

#include "telemetry/line.hpp"

namespace pairgate::telemetry {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Request = http::request<http::empty_body>;
using Response = http::response<http::string_body>;

constexpr std::chrono::seconds connection_lifetime{10};
constexpr std::chrono::milliseconds pause_after_failure{100};
constexpr std::size_t max_connections = 64;
constexpr std::uint32_t max_header_bytes = 8192;

// It carries one request.
struct Connection {
  explicit Connection(tcp::socket accepted)
      : socket(std::move(accepted)), timer(socket.get_executor(), connection_lifetime) {
    parser.header_limit(max_header_bytes);
  }

  void close() {
    error_code ignored;
    ignored = socket.close(ignored);
  }

  tcp::socket socket;
  asio::steady_timer timer;
  boost::beast::flat_buffer buffer{max_header_bytes};
  http::request_parser<http::empty_body> parser;
  Response response;
};

Response plain(http::status status, std::string body) {
  Response response(status, 11, std::move(body));
  response.set(http::field::content_type, "text/plain; version=0.0.4; charset=utf-8");
  response.set("X-Content-Type-Options", "nosniff");
  response.set(http::field::allow, "GET, HEAD");
  response.keep_alive(false);
  response.prepare_payload();
  return response;
}

tcp::endpoint resolve(asio::io_context& context, const wire::Address& address) {
  std::string host = wire::as_loopback(address).value_or(address).host;
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return *tcp::resolver(context)
              .resolve(host, std::to_string(address.port), tcp::resolver::numeric_service)
              .begin();
}

}  // namespace

struct HttpEndpoint::State {
  Response readiness() const {
    std::string lines;
    for (const std::string& problem : problems()) {
      append_escaped(lines, problem);
      lines += '\n';
    }
    if (lines.empty()) return plain(http::status::ok, "ready\n");
    return plain(http::status::service_unavailable, lines);
  }

  Response answer(const Request& request) const try {
    if (request.method() != http::verb::get && request.method() != http::verb::head)
      return plain(http::status::method_not_allowed, "use GET\n");
    const auto path = request.target().substr(0, request.target().find('?'));
    if (path == "/metrics") return plain(http::status::ok, metrics.text());
    if (path == "/healthz") return plain(http::status::ok, "alive\n");
    if (path == "/readyz") return readiness();
    return plain(http::status::not_found, "try /metrics, /healthz or /readyz\n");
  } catch (const std::exception& error) {
    log(Level::error, "an HTTP request failed", {{"cause", error.what()}});
    return plain(http::status::internal_server_error, "see the server's log\n");
  }

  void serve(const std::shared_ptr<Connection>& connection) const {
    connection->timer.async_wait([weak = std::weak_ptr(connection)](error_code /*cancelled*/) {
      if (const auto late = weak.lock()) late->close();
    });
    const auto reply = [this, connection](error_code error, std::size_t /*bytes*/) {
      const Request& request = connection->parser.get();
      connection->response =
          error ? plain(http::status::bad_request, "bad request\n") : answer(request);
      if (request.method() == http::verb::head) connection->response.body().clear();
      http::async_write(connection->socket, connection->response,
                        [connection](error_code, std::size_t) {});
    };
    http::async_read_header(connection->socket, connection->buffer, connection->parser, reply);
  }

  // The oldest makes room, so that idle connections cannot keep a health check out.
  void admit(tcp::socket socket) {
    std::erase_if(connections, [](const auto& connection) { return connection.expired(); });
    if (connections.size() == max_connections) {
      connections.front().lock()->close();
      connections.pop_front();
    }
    const auto connection = std::make_shared<Connection>(std::move(socket));
    connections.push_back(connection);
    serve(connection);
  }

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      if (error) {
        // Such as having no descriptors left, which would fail again at once.
        pause.expires_after(pause_after_failure);
        pause.async_wait([this](error_code /*cancelled*/) { accept(); });
        return;
      }
      accept();
      admit(std::move(socket));
    });
  }

  void run() {
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception& error) {
        log(Level::error, "an HTTP connection failed", {{"cause", error.what()}});
      }
    }
  }

  wire::Address address;
  const Metrics& metrics;
  std::function<std::vector<std::string>()> problems;
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  std::deque<std::weak_ptr<Connection>> connections{};
  std::thread thread{};
};

HttpEndpoint::HttpEndpoint(const wire::Address& address, const Metrics& metrics,
                           std::function<std::vector<std::string>()> problems)
    : state_(new State{address, metrics, std::move(problems)}) {
  try {
    state_->acceptor = tcp::acceptor(state_->context, resolve(state_->context, address));
    state_->address.port = state_->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot serve metrics on " + address.text() + ": " +
                             error.code().message());
  }
  state_->accept();
  state_->thread = std::thread(&State::run, state_.get());
}

HttpEndpoint::~HttpEndpoint() {
  state_->context.stop();
  state_->thread.join();
}

const wire::Address& HttpEndpoint::address() const { return state_->address; }

}  // namespace pairgate::telemetry
