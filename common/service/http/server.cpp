#include "http/server.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/vector_body.hpp>
#include <deque>
#include <optional>
#include <thread>

#include "base/files.hpp"
#include "proxy/proxy.hpp"

namespace pairgate::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds pause_after_failure{100};
constexpr std::chrono::seconds time_to_linger{2};

std::string_view standard(beast::string_view text) { return {text.data(), text.size()}; }

// Any user of this machine can send from any loopback address.
std::string network_of(const proxy::Ip& address) {
  return proxy::unmapped(address).is_loopback() ? "loopback" : proxy::holder_of(address);
}

tcp::endpoint resolve(asio::io_context& context, const wire::Address& address) {
  std::string host = wire::as_loopback(address).value_or(address).host;
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return *tcp::resolver(context)
              .resolve(host, std::to_string(address.port), tcp::resolver::numeric_service)
              .begin();
}

std::optional<asio::ssl::context> tls_context(SSL_CTX* tls) {
  if (!tls) return std::nullopt;
  SSL_CTX_up_ref(tls);
  return asio::ssl::context(tls);
}

// One request and its response. It lives while an operation on it is pending.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // In order of how much is lost by closing it.
  enum class Stage { idle, sending, answering };
  using Receiver = std::function<void(const std::shared_ptr<Connection>&, std::optional<Fault>)>;

  Connection(tcp::socket accepted, const Options& options, std::optional<asio::ssl::context>& tls)
      : options_(options), socket_(std::move(accepted)), timer_(socket_.get_executor()) {
    error_code gone;
    peer_ = socket_.remote_endpoint(gone).address();
    if (tls) secure_.emplace(socket_, *tls);
    parser_.header_limit(limits().header_bytes);
    if (limits().body_bytes > 0) parser_.body_limit(limits().body_bytes);
  }

  Stage stage() const { return stage_; }

  // Calls `receiver` if a request, or a faulty one, comes in time.
  void receive(Receiver receiver) {
    receiver_ = std::move(receiver);
    allow(limits().time_to_receive);
    if (secure_) {
      secure_->async_handshake(asio::ssl::stream_base::server,
                               [self = shared_from_this()](error_code error) {
                                 if (!error) self->read();
                               });
    } else {
      read();
    }
  }

  Request request() const {
    const auto& message = parser_.get();
    const std::string_view target = standard(message.target());
    const std::string_view path = target.substr(0, target.find('?'));
    Request request{.method = standard(message.method_string()),
                    .target = target,
                    .path = path,
                    .query = target.substr(std::min(path.size() + 1, target.size())),
                    .body = view(message.body()),
                    .headers = {},
                    .peer = peer_.to_string(),
                    .network = network_of(peer_)};
    for (const auto& field : message) {
      request.headers.emplace(boost::to_lower_copy(std::string(field.name_string())),
                              standard(field.value()));
    }
    return request;
  }

  // In one buffer, since TLS would give each of Beast's pieces a record of its own.
  void send(const Response& response) {
    output_ = fmt::format(
        "HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: {}\r\nContent-Length: {}\r\n",
        response.status,
        standard(beast::http::obsolete_reason(beast::http::int_to_status(response.status))),
        response.type, response.body.size());
    for (const Headers* headers : {&options_.headers, &response.headers}) {
      for (const auto& [name, value] : *headers) output_ += fmt::format("{}: {}\r\n", name, value);
    }
    output_ += "\r\n";
    if (parser_.get().method() != beast::http::verb::head) output_ += response.body;

    stage_ = Stage::sending;
    allow(limits().time_to_send);
    const Step sent = [self = shared_from_this()](error_code, std::size_t) { self->linger(); };
    secure_ ? asio::async_write(*secure_, asio::buffer(output_), sent)
            : asio::async_write(socket_, asio::buffer(output_), sent);
  }

  void close() {
    error_code ignored;
    ignored = socket_.close(ignored);
  }

 private:
  using Step = std::function<void(error_code, std::size_t)>;

  const Limits& limits() const { return options_.limits; }

  void allow(Clock::duration time) {
    timer_.expires_at(std::min(Clock::now() + time, end_of_life_));
    timer_.async_wait([weak = weak_from_this()](error_code cancelled) {
      const auto late = weak.lock();
      if (late && !cancelled) late->close();
    });
  }

  void read() {
    const Step step = [self = shared_from_this()](error_code error, std::size_t) {
      self->take(error);
    };
    secure_ ? beast::http::async_read_some(*secure_, input_, parser_, step)
            : beast::http::async_read_some(socket_, input_, parser_, step);
  }

  void take(error_code error) {
    if (error == beast::http::error::body_limit) {
      receiver_(shared_from_this(), Fault::body_too_large);
    } else if (error == beast::http::error::header_limit) {
      receiver_(shared_from_this(), Fault::headers_too_large);
    } else if (error) {
      if (parser_.got_some() && socket_.is_open()) receiver_(shared_from_this(), Fault::malformed);
    } else if (limits().body_bytes > 0 ? parser_.is_done() : parser_.is_header_done()) {
      stage_ = Stage::answering;
      allow(limits().lifetime);
      receiver_(shared_from_this(), std::nullopt);
    } else {
      read();
    }
  }

  // To close with bytes unread would reset the connection, and could lose the response.
  void linger() {
    stage_ = Stage::idle;
    error_code ignored;
    ignored = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    allow(time_to_linger);
    discard();
  }

  void discard() {
    input_.clear();
    const Step again = [self = shared_from_this()](error_code error, std::size_t) {
      if (!error) self->discard();
    };
    socket_.async_read_some(input_.prepare(limits().header_bytes), again);
  }

  const Options& options_;
  Clock::time_point end_of_life_ = Clock::now() + limits().lifetime;
  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> secure_;
  asio::steady_timer timer_;
  asio::ip::address peer_;
  Stage stage_ = Stage::idle;
  beast::basic_flat_buffer<WipingAllocator<char>> input_{limits().header_bytes +
                                                         limits().body_bytes};
  beast::http::request_parser<beast::http::vector_body<char, WipingAllocator<char>>> parser_;
  std::string output_;
  Receiver receiver_;
};

}  // namespace

struct Server::State {
  // Nothing if it throws.
  template <class Work>
  auto attempt(const Work& work) const -> std::optional<decltype(work())> try {
    return work();
  } catch (const std::exception& error) {
    handler.report(error);
    return std::nullopt;
  }

  void serve(const std::shared_ptr<Connection>& connection) {
    const auto answer = attempt([&] { return handler.answer(connection->request()); });
    if (!answer) {
      connection->send(handler.refuse(Fault::exception));
    } else if (const auto* response = std::get_if<Response>(&*answer)) {
      connection->send(*response);
    } else if (deferred == options.limits.deferred_answers) {
      connection->send(handler.refuse(Fault::busy));
    } else {
      ++deferred;
      asio::post(pool, [this, held = connection, work = std::get<Deferred>(*answer)]() mutable {
        // The connection goes back too, so that only its own thread ever destroys it.
        asio::post(context, [this, back = std::move(held), made = attempt(work)] {
          --deferred;
          back->send(made ? *made : handler.refuse(Fault::exception));
        });
      });
    }
  }

  // The oldest idle connection makes room, or else the oldest that is slow to read, so that neither
  // kind can keep others out.
  void admit(tcp::socket socket) {
    std::erase_if(connections, [](const auto& each) { return each.expired(); });
    if (connections.size() == options.limits.connections) {
      const auto stage = [](const auto& each) { return each.lock()->stage(); };
      const auto spare = std::ranges::min_element(connections, {}, stage);
      if (stage(*spare) == Connection::Stage::answering) return;
      spare->lock()->close();
      connections.erase(spare);
    }
    const auto connection = std::make_shared<Connection>(std::move(socket), options, tls);
    connections.push_back(connection);
    connection->receive([this](const auto& asking, std::optional<Fault> fault) {
      fault ? asking->send(handler.refuse(*fault)) : serve(asking);
    });
  }

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      // A failure, such as having no descriptors left, would come again at once.
      pause.expires_after(error ? pause_after_failure : std::chrono::milliseconds(0));
      pause.async_wait([this](error_code /*cancelled*/) { accept(); });
      if (!error) admit(std::move(socket));
    });
  }

  // An exception drops its own connection, and the others go on.
  void run() {
    while (!context.stopped()) attempt([this] { return context.run(); });
  }

  Options options;
  Handler handler{};
  std::optional<asio::ssl::context> tls = tls_context(options.tls);
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  std::deque<std::weak_ptr<Connection>> connections{};
  std::size_t deferred = 0;
  asio::thread_pool pool{options.limits.worker_threads};
  std::thread thread{};
};

Server::Server(Options options) : state_(new State{std::move(options)}) {
  wire::Address& bound = state_->options.address;
  try {
    state_->acceptor = tcp::acceptor(state_->context, resolve(state_->context, bound));
    bound.port = state_->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot serve {} on {}: {}", state_->options.subject,
                                         bound.text(), error.code().message()));
  }
}

Server::~Server() {
  state_->context.stop();
  if (state_->thread.joinable()) state_->thread.join();
  state_->pool.stop();
  state_->pool.join();
}

void Server::start(Handler handler) {
  state_->handler = std::move(handler);
  state_->accept();
  state_->thread = std::thread(&State::run, state_.get());
}

void Server::replace_tls(SSL_CTX* tls) {
  asio::post(state_->context,
             [this, next = tls_context(tls)]() mutable { state_->tls = std::move(next); });
}

const wire::Address& Server::address() const { return state_->options.address; }

}  // namespace pairgate::http
