#include "console/console.hpp"

#include <mutex>

#include "console/gate.hpp"
#include "console/identity.hpp"
#include "console/pages.hpp"
#include "http/server.hpp"

namespace pairgate::toll {
namespace console {
namespace {

using http::Request;

constexpr http::Limits http_limits{.connections = 128,
                                   .header_bytes = 16 << 10,
                                   .body_bytes = 32 << 10,
                                   .worker_threads = 8,
                                   .deferred_answers = 32};

// With no referrer at all, a browser would also hide the Origin of the console's own forms.
const http::Headers constant_headers{
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
     "frame-ancestors 'none'; base-uri 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

Response fault_page(http::Fault fault) {
  switch (fault) {
    case http::Fault::malformed:
      return notice_page(400, "Bad request", "The request is not well-formed HTTP.");
    case http::Fault::headers_too_large:
      return notice_page(431, "Too large", "The address and headers may take up to 16 KiB.");
    case http::Fault::body_too_large:
      return notice_page(413, "Too large", "A form may hold up to 32 KiB.");
    case http::Fault::busy:
      return notice_page(503, "The console is busy",
                         "Many pages are waiting for the toll server. Try again soon.");
    default:
      return notice_page(500, "The console failed", "Try again, and see the server's log.");
  }
}

std::shared_ptr<const Identity> identity_of(const ConsoleOptions& options) {
  if (options.certificate.empty() != options.private_key.empty())
    throw std::invalid_argument("HTTPS needs both --console-cert and --console-key");
  if (!options.certificate.empty())
    return std::make_shared<Identity>(options.certificate, options.private_key);
  if (wire::as_loopback(options.listen)) return nullptr;
  throw std::invalid_argument("the console needs HTTPS on " + options.listen.text() +
                              ", which is not loopback: give --console-cert and --console-key");
}

// Someone is waiting, so an outage is shown and not sat out.
ClientOptions impatient(ClientOptions options) {
  using std::chrono::milliseconds;
  options.request_timeout = std::min(options.request_timeout, milliseconds(15'000));
  options.retry_timeout = std::min(options.retry_timeout, milliseconds(1'500));
  return options;
}

Response with_header(Response response, const char* name, std::string value) {
  response.headers.emplace_back(name, std::move(value));
  return response;
}

std::string destination(const Form& form) {
  const std::string next = form.text("next");
  return is_local_url(next) ? next : "/";
}

Response ask_to_sign_in(const Request& request) {
  if (request.path == "/sign-in") return sign_in_page(200, destination(Form(request.query)), {});
  if (request.path == "/sign-out") return redirect("/sign-in");
  const std::string target(request.target);
  if (request.method != "POST")
    return redirect(url_of("/sign-in", {{"next", target == "/" ? "" : target}}));
  return sign_in_page(403, target,
                      banner(Tone::warning, "Your session has ended, so nothing was changed."));
}

}  // namespace
}  // namespace console

using namespace console;

struct Console::State {
  explicit State(ConsoleOptions options)
      : log(std::move(options.log)),
        certificate_file(options.certificate),
        key_file(options.private_key),
        latest_identity(identity_of(options)),
        server(std::make_unique<http::Server>(
            http::Options{options.listen, "the console", http_limits, constant_headers,
                          is_https() ? identity()->context.get() : nullptr})),
        // Cookies know no ports, and two consoles on one host must not sign each other out.
        cookie_name((is_https() ? "__Host-toll-" : "toll-") +
                    std::to_string(server->address().port)),
        gate(options.password_file, options.password_encoding),
        backend(impatient(std::move(options.server))) {
    server->start({[this](const Request& request) { return answer(request); }, fault_page});
  }

  // Its threads use everything else here.
  ~State() { server.reset(); }

  static Gate::Time now() { return std::chrono::system_clock::now(); }
  bool is_https() const { return !certificate_file.empty(); }
  std::string scheme() const { return is_https() ? "https://" : "http://"; }

  std::shared_ptr<const Identity> identity() const {
    const std::scoped_lock lock(identity_mutex);
    return latest_identity;
  }

  void note(std::string_view event, const Request& request) const {
    if (log) log(event, request.peer);
  }

  // Another site's name may be made to point here. Any port will do, as a tunnel may change it.
  bool is_own_host(std::string_view header) const {
    const std::size_t end = header.starts_with('[') ? header.find(']') + 1 : header.find(':');
    const std::string host(header.substr(0, end));
    return is_https() ? identity()->has_name(host) : wire::as_loopback({host}).has_value();
  }

  // SameSite does not tell apart two ports of one host, and the sign-in form has no session yet.
  bool is_from_elsewhere(const Request& request) const {
    const std::string_view origin = request.header("origin");
    const std::string_view site = request.header("sec-fetch-site");
    return (!origin.empty() && origin != scheme().append(request.header("host"))) ||
           (!site.empty() && site != "same-origin" && site != "none");
  }

  std::string_view cookie_of(const Request& request) const {
    return cookie_in(request.header("cookie"), cookie_name);
  }

  // With no value, it removes the cookie.
  Response with_cookie(Response response, const std::string& value) const {
    std::string cookie = cookie_name + '=' + value + "; Path=/; HttpOnly; SameSite=Strict";
    if (is_https()) cookie += "; Secure";
    if (value.empty()) cookie += "; Max-Age=0";
    return with_header(std::move(response), "Set-Cookie", cookie);
  }

  Response sign_in(const Request& request) {
    const Form form(request.body);
    const std::string next = destination(form);
    const auto entry = gate.sign_in(view(form.secret("password")), request.network, now());
    if (entry.wait.count() > 0) {
      const std::string seconds = std::to_string(entry.wait.count());
      const std::string remark = "Too many wrong passwords. Try again in " + seconds + " s.";
      return with_header(sign_in_page(429, next, banner(Tone::bad, remark)), "Retry-After",
                         seconds);
    }
    if (entry.cookie.empty()) {
      note("the console refused a wrong password", request);
      return sign_in_page(403, next, banner(Tone::bad, "That is not the password."));
    }
    note("an operator signed in to the console", request);
    gate.sign_out(cookie_of(request));
    return with_cookie(redirect(next), entry.cookie);
  }

  http::Answer answer_operator(const Request& request, const std::string& token) {
    const bool is_post = request.method == "POST";
    if (request.path == "/sign-in") return redirect(destination(Form(request.query)));
    if (is_post && !is_same_secret(Form(request.body).text("token"), token)) {
      return notice_page(403, "Refused",
                         "That form is not of this session. Nothing was changed: load it again.");
    }
    if (request.path == "/sign-out" && is_post) {
      gate.sign_out(cookie_of(request));
      note("an operator signed out of the console", request);
      return with_cookie(redirect("/sign-in"), "");
    }
    return [this, request, token, expiry = is_https() ? tls::end_of(identity()->certificate) : 0] {
      Response response = answer_page({backend, request, token, expiry});
      if (response.status >= 500) note("the console could not make a page", request);
      return response;
    };
  }

  http::Answer answer(const Request& request) try {
    if (request.headers.count("host") != 1 || !is_own_host(request.header("host"))) {
      return notice_page(421, "Wrong address",
                         is_https()
                             ? "The console answers only to the names in its certificate."
                             : "The console answers only to localhost and loopback addresses.");
    }
    const bool is_post = request.method == "POST";
    if (!is_post && request.method != "GET" && request.method != "HEAD") {
      return with_header(notice_page(405, "Wrong method", "The console takes GET, HEAD and POST."),
                         "Allow", "GET, HEAD, POST");
    }
    if (is_post && is_from_elsewhere(request))
      return notice_page(403, "Refused", "That form is another site's. Nothing was changed.");

    if (request.path == "/style.css") return style_sheet();
    if (request.path == "/icon.svg") return icon();
    if (request.path == "/sign-in" && is_post) return sign_in(request);
    const auto token = gate.form_token(cookie_of(request), now());
    return token ? answer_operator(request, *token) : ask_to_sign_in(request);
  } catch (const BadRequest& error) {
    return notice_page(400, "Bad request", error.what());
  }

  std::function<void(std::string_view, std::string_view)> log;
  std::filesystem::path certificate_file;
  std::filesystem::path key_file;
  mutable std::mutex identity_mutex;
  std::shared_ptr<const Identity> latest_identity;  // for HTTPS
  std::unique_ptr<http::Server> server;
  std::string cookie_name;
  Gate gate;
  Link backend;
};

Console::Console(ConsoleOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Console::~Console() = default;

void Console::reload_certificate() {
  if (!state_->is_https()) return;
  auto next = std::make_shared<const Identity>(state_->certificate_file, state_->key_file);
  state_->server->replace_tls(next->context.get());
  const std::scoped_lock lock(state_->identity_mutex);
  state_->latest_identity = std::move(next);
}

std::string Console::url() const {
  wire::Address address = state_->server->address();
  if (state_->is_https()) address.host = state_->identity()->name(address.host);
  return state_->scheme() + address.text() + '/';
}

}  // namespace pairgate::toll
