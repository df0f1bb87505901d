#include "console/listener.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <deque>
#include <thread>

#include "console/connection.hpp"
#include "console/identity.hpp"
#include "console/layout.hpp"

namespace pairgate::toll::console {
namespace {

constexpr std::size_t max_connections = 128;
constexpr std::size_t errand_threads = 8;
constexpr std::size_t max_errands = 32;
constexpr std::chrono::milliseconds pause_after_failure{100};

// Any user of this machine can send from any loopback address, and an IPv6 host from a whole /64.
std::string network_of(asio::ip::address address) {
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    address = asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
  if (address.is_loopback()) return "loopback";
  if (address.is_v4()) return address.to_string();
  auto bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes).to_string();
}

template <class Work>
auto or_failure(const Work& work) -> decltype(work()) try {
  return work();
} catch (const std::exception&) {
  return notice_page(500, "The console failed", "Try again, and see the server's log.");
}

}  // namespace

struct Listener::State {
  X509* certificate() { return tls ? SSL_CTX_get0_certificate(tls->native_handle()) : nullptr; }
  std::string scheme() const { return tls ? "https://" : "http://"; }

  // Another site's name may be made to point here. Any port will do, as a tunnel may change it.
  bool is_own_host(std::string_view header) {
    const std::size_t end = header.starts_with('[') ? header.find(']') + 1 : header.find(':');
    const std::string host(header.substr(0, end));
    return tls ? is_named(certificate(), host) : wire::as_loopback({host}).has_value();
  }

  // SameSite does not tell apart two ports of one host, and the sign-in form has no session yet.
  bool is_from_elsewhere(const Connection& connection) const {
    const std::string_view origin = connection.header("Origin");
    const std::string_view site = connection.header("Sec-Fetch-Site");
    return (!origin.empty() && origin != scheme().append(connection.header("Host"))) ||
           (!site.empty() && site != "same-origin" && site != "none");
  }

  Answer answer(const Connection& connection) {
    const auto& message = connection.parser.get();
    if (message.count(http::field::host) != 1 || !is_own_host(connection.header("Host"))) {
      return notice_page(421, "Wrong address",
                         tls ? "The console answers only to the names in its certificate."
                             : "The console answers only to localhost and loopback addresses.");
    }
    const bool is_post = message.method() == http::verb::post;
    if (!is_post && message.method() != http::verb::get && message.method() != http::verb::head) {
      Reply reply = notice_page(405, "Wrong method", "The console takes GET, HEAD and POST.");
      reply.headers.emplace_back("Allow", "GET, HEAD, POST");
      return reply;
    }
    if (is_post && is_from_elsewhere(connection))
      return notice_page(403, "Refused", "That form is another site's. Nothing was changed.");

    const std::string_view target(message.target().data(), message.target().size());
    const std::string_view path = target.substr(0, target.find('?'));
    return handle({.is_post = is_post,
                   .target = target,
                   .path = path,
                   .query = Form(target.substr(std::min(path.size() + 1, target.size()))),
                   .body = Form(view(message.body())),
                   .cookies = connection.header("Cookie"),
                   .peer = connection.peer.to_string(),
                   .network = network_of(connection.peer)});
  }

  void serve(const std::shared_ptr<Connection>& connection) {
    Answer result = or_failure([&] { return answer(*connection); });
    if (const auto* reply = std::get_if<Reply>(&result)) {
      connection->send(*reply);
    } else if (errands == max_errands) {
      connection->send(notice_page(503, "The console is busy",
                                   "Many pages are waiting for the toll server. Try again soon."));
    } else {
      ++errands;
      asio::post(pool, [this, connection = connection, run = std::get<Errand>(result)]() mutable {
        // The connection goes back too, so that only its own thread ever destroys it.
        asio::post(context, [this, back = std::move(connection), made = or_failure(run)] {
          --errands;
          back->send(made);
        });
      });
    }
  }

  // The oldest idle one makes room, so that silent connections cannot keep an operator out.
  void admit(tcp::socket socket) {
    std::erase_if(connections, [](const auto& each) { return each.expired(); });
    if (connections.size() == max_connections) {
      const auto idle = std::find_if(connections.begin(), connections.end(),
                                     [](const auto& each) { return !each.lock()->is_served; });
      if (idle == connections.end()) return;
      idle->lock()->close();
      connections.erase(idle);
    }
    const auto connection = std::make_shared<Connection>(std::move(socket), tls);
    connections.push_back(connection);
    connection->receive([this](const auto& whole) { serve(whole); });
  }

  void accept() {
    acceptor.async_accept([this](error_code error, tcp::socket socket) {
      // A failure, such as having no descriptors left, would come again at once.
      pause.expires_after(error ? pause_after_failure : std::chrono::milliseconds(0));
      pause.async_wait([this](error_code /*cancelled*/) { accept(); });
      if (!error) admit(std::move(socket));
    });
  }

  void run() {
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception&) {
        continue;  // its connection is dropped, and the others go on
      }
    }
  }

  wire::Address address;
  std::function<Answer(const Request&)> handle{};
  std::optional<asio::ssl::context> tls{};
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  std::deque<std::weak_ptr<Connection>> connections{};
  std::size_t errands = 0;
  asio::thread_pool pool{errand_threads};
  std::thread thread{};
};

Listener::Listener(const wire::Address& address, const std::filesystem::path& certificate,
                   const std::filesystem::path& private_key)
    : state_(new State{address}) {
  const auto loopback = wire::as_loopback(address);
  if (certificate.empty() != private_key.empty())
    throw std::invalid_argument("HTTPS needs both --console-cert and --console-key");
  if (!certificate.empty()) {
    load_identity(state_->tls.emplace(asio::ssl::context::tls_server).native_handle(), certificate,
                  private_key);
  } else if (!loopback) {
    throw std::invalid_argument("the console needs HTTPS on " + address.text() +
                                ", which is not loopback: give --console-cert and --console-key");
  }
  try {
    const auto found = tcp::resolver(state_->context)
                           .resolve(without_brackets(loopback.value_or(address).host),
                                    std::to_string(address.port), tcp::resolver::numeric_service);
    state_->acceptor = tcp::acceptor(state_->context, found.begin()->endpoint());
    state_->address.port = state_->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot serve the console on " + address.text() + ": " +
                             error.code().message());
  }
  if (state_->tls) state_->address.host = name_in(state_->certificate(), address.host);
}

Listener::~Listener() {
  state_->context.stop();
  if (state_->thread.joinable()) state_->thread.join();
  state_->pool.stop();
  state_->pool.join();
}

void Listener::start(std::function<Answer(const Request&)> handle) {
  state_->handle = std::move(handle);
  state_->accept();
  state_->thread = std::thread(&State::run, state_.get());
}

std::string Listener::url() const { return state_->scheme() + state_->address.text() + '/'; }
std::uint16_t Listener::port() const { return state_->address.port; }

std::int64_t Listener::certificate_expire_time() const {
  return state_->tls ? expire_time_of(state_->certificate()) : 0;
}

}  // namespace pairgate::toll::console
