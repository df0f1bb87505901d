#include "console/console.hpp"

#include "console/gate.hpp"
#include "console/layout.hpp"
#include "console/listener.hpp"
#include "console/pages.hpp"

namespace pairgate::toll {

using console::Answer;
using console::Reply;
using console::Request;
using console::Tone;

struct Console::State {
  explicit State(ConsoleOptions options)
      : log(std::move(options.log)),
        listener(std::make_unique<console::Listener>(options.listen, options.certificate,
                                                     options.private_key)),
        is_secure(!options.certificate.empty()),
        // Cookies know no ports, and two consoles on one host must not sign each other out.
        cookie_name((is_secure ? "__Host-toll-" : "toll-") + std::to_string(listener->port())),
        gate(options.password_file),
        pages(std::move(options.server), listener->certificate_expire_time()) {
    listener->start([this](const Request& request) { return handle(request); });
  }

  // Its threads use everything else here.
  ~State() { listener.reset(); }

  static console::Gate::Time now() { return std::chrono::system_clock::now(); }

  void note(std::string_view event, const Request& request) const {
    if (log) log(event, request.peer);
  }

  // With no value, it removes the cookie.
  Reply with_cookie(Reply reply, const std::string& value) const {
    std::string cookie = cookie_name + '=' + value + "; Path=/; HttpOnly; SameSite=Strict";
    if (is_secure) cookie += "; Secure";
    if (value.empty()) cookie += "; Max-Age=0";
    reply.headers.emplace_back("Set-Cookie", cookie);
    return reply;
  }

  static std::string destination(const console::Form& form) {
    const std::string next = form.text("next");
    return console::is_local_url(next) ? next : "/";
  }

  Reply sign_in(const Request& request) {
    const std::string next = destination(request.body);
    const auto entry = gate.sign_in(view(request.body.secret("password")), request.network, now());
    if (entry.wait.count() > 0) {
      const std::string seconds = std::to_string(entry.wait.count());
      Reply reply = console::sign_in_page(
          429, next,
          banner(Tone::bad, "Too many wrong passwords. Try again in " + seconds + " s."));
      reply.headers.emplace_back("Retry-After", seconds);
      return reply;
    }
    if (entry.cookie.empty()) {
      note("the console refused a wrong password", request);
      return console::sign_in_page(403, next, banner(Tone::bad, "That is not the password."));
    }
    note("an operator signed in to the console", request);
    gate.sign_out(request.cookie(cookie_name));
    return with_cookie(console::redirect(next), entry.cookie);
  }

  static Reply ask_to_sign_in(const Request& request) {
    if (request.path == "/sign-in")
      return console::sign_in_page(200, destination(request.query), {});
    if (request.path == "/sign-out") return console::redirect("/sign-in");
    const std::string target(request.target);
    if (!request.is_post)
      return console::redirect(
          console::url_of("/sign-in", {{"next", target == "/" ? "" : target}}));
    return console::sign_in_page(
        403, target, banner(Tone::warning, "Your session has ended, so nothing was changed."));
  }

  Answer handle(const Request& request) try {
    if (request.path == "/style.css") return console::style_sheet();
    if (request.path == "/icon.svg") return console::icon();
    if (request.path == "/sign-in" && request.is_post) return sign_in(request);

    const std::string_view cookie = request.cookie(cookie_name);
    const auto token = gate.form_token(cookie, now());
    if (!token) return ask_to_sign_in(request);
    if (request.path == "/sign-in") return console::redirect(destination(request.query));
    if (request.is_post && !console::is_same_secret(request.body.text("token"), *token)) {
      return console::notice_page(
          403, "Refused", "That form is not of this session. Nothing was changed: load it again.");
    }
    if (request.path == "/sign-out" && request.is_post) {
      gate.sign_out(cookie);
      note("an operator signed out of the console", request);
      return with_cookie(console::redirect("/sign-in"), "");
    }
    return [this, request, form_token = *token] {
      Reply reply = pages.answer(request, form_token);
      if (reply.status >= 500) note("the console could not make a page", request);
      return reply;
    };
  } catch (const console::BadRequest& error) {
    return console::notice_page(400, "Bad request", error.what());
  }

  std::function<void(std::string_view, std::string_view)> log;
  std::unique_ptr<console::Listener> listener;
  bool is_secure;
  std::string cookie_name;
  console::Gate gate;
  console::Pages pages;
};

Console::Console(ConsoleOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Console::~Console() = default;

std::string Console::url() const { return state_->listener->url(); }

}  // namespace pairgate::toll
