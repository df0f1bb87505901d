#include "tls/certificates.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "refusal/refusal.hpp"
#include "telemetry/log.hpp"
#include "tls/authority.hpp"
#include "tls/own_files.hpp"
#include "tls/pem.hpp"

namespace pairgate::tls {
namespace {

using telemetry::Level;

constexpr std::size_t max_pem_bytes = 16 << 10;
constexpr std::size_t max_caller_bytes = 64;
constexpr std::int64_t longest_notice = 30 * day;
constexpr std::chrono::minutes renewal_retry{1};

// Never changed once made.
struct Snapshot {
  Snapshot(ServerCertificate new_server, Chain new_client_roots)
      : server(std::move(new_server)),
        client_roots(std::move(new_client_roots)),
        identity{to_pem(server.presented.chain),
                 std::string(view(private_pem(server.presented.key))), to_pem(client_roots)} {}
  ~Snapshot() { wipe(identity.private_key.data(), identity.private_key.size()); }

  const Certificate& leaf() const { return server.presented.chain.front(); }

  ServerCertificate server;
  Chain client_roots;
  Identity identity;
};

void check_pem(const std::string& field, std::string_view text) {
  if (text.size() > max_pem_bytes) throw Refusal::invalid_field(field + " is longer than 16 KiB");
  if (text.find("PRIVATE KEY-----") != std::string_view::npos)
    throw Refusal::invalid_field(field + " holds a private key, which should never be sent");
}

ClientCertificate describe(const Certificate& certificate) {
  return {to_pem({certificate}), digest_of(certificate), digest_of(public_key_of(certificate)),
          end_of(certificate), start_of(certificate)};
}

}  // namespace

std::optional<ClientCertificate> parse_client_certificate(std::string_view text) {
  const ErrorScope errors;
  const Chain chain = parse_chain(text);
  if (chain.empty()) return std::nullopt;
  return describe(chain.front());
}

struct Certificates::State {
  Authority authority() {
    const std::lock_guard lock(snapshot_mutex);
    return latest_authority;
  }

  // Publishes all that rests on the CA and the clock.
  void load_all(Authority::Made made, bool any_names = false) {
    const Authority mended = authority().in_date(made);
    ServerCertificate server =
        !settings.certificate.empty()
            ? read_own_certificate(settings)
            : ServerCertificate{mended.server(names, any_names, made), {mended.root()}};
    {
      const std::lock_guard lock(snapshot_mutex);
      latest_authority = mended;
    }
    publish(std::move(server), load_client_roots());
    may_stand_in = made == Authority::Made::in_memory;
  }

  Chain load_client_roots() {
    Chain roots = settings.client_ca.empty() ? Chain{} : read_roots(settings.client_ca);
    roots.push_back(authority().root());
    return roots;
  }

  std::shared_ptr<const Snapshot> current() {
    const std::lock_guard lock(snapshot_mutex);
    return snapshot;
  }

  void publish(ServerCertificate server, Chain client_roots) {
    auto next = std::make_shared<const Snapshot>(std::move(server), std::move(client_roots));
    const std::lock_guard lock(snapshot_mutex);
    snapshot = std::move(next);
  }

  bool is_due(bool has_jumped) {
    const Certificate leaf = current()->leaf();
    if (date_fault(authority().root())) return true;
    if (has_jumped) return date_fault(leaf).has_value();
    return may_stand_in || authority().is_due_for_renewal(leaf);
  }

  void renew_if_due() {
    // The wall clock may be put back while this waits.
    const auto time = std::chrono::steady_clock::now();
    const bool has_jumped = has_clock_jumped();
    if (time < next_renewal || !is_due(has_jumped)) return;
    try {
      load_all(has_jumped ? Authority::Made::in_memory : Authority::Made::stored);
    } catch (const std::exception& error) {
      next_renewal = time + renewal_retry;
      telemetry::log(Level::warning, "cannot renew the server's certificate",
                     {{"cause", error.what()}});
    }
  }

  // In the last tenth of its life, so that one which is renewed daily causes no alarm.
  void warn_if_ending() {
    const Certificate leaf = current()->leaf();
    const std::int64_t left = end_of(leaf) - now();
    const std::int64_t notice = std::min(longest_notice, (end_of(leaf) - start_of(leaf)) / 10);
    if (left > notice || now() < next_warning) return;
    next_warning = left > 0 ? std::min(now() + day, end_of(leaf)) : now() + day;
    if (left > 0)
      telemetry::log(Level::warning, "the server's certificate ends soon",
                     {{"days_left", left / day}});
    else
      telemetry::log(Level::error, "the server's certificate has ended");
  }

  const Settings settings;
  const Names names;
  const std::function<bool()> has_clock_jumped;
  Authority latest_authority;  // under snapshot_mutex

  std::mutex refreshing{};
  Watch server_files{"tls.certificate", {settings.certificate, settings.private_key, settings.ca}};
  Watch client_files{"tls.client_ca", {settings.client_ca}};
  std::chrono::steady_clock::time_point next_renewal{};
  bool may_stand_in = false;
  std::int64_t next_warning = 0;

  std::mutex snapshot_mutex{};
  std::shared_ptr<const Snapshot> snapshot{};
};

Certificates::Certificates(const std::filesystem::path& folder, Settings settings,
                           const std::string& listen_host, const secrets::Vault& vault,
                           std::function<bool()> has_clock_jumped) {
  const ErrorScope errors;
  Names names = server_names(listen_host, settings.names);
  // NOLINTNEXTLINE(modernize-make-unique): Clang 14 cannot make an aggregate that way
  state_.reset(new State{std::move(settings), std::move(names), std::move(has_clock_jumped),
                         Authority(folder, vault)});
  const bool may_store = !listen_host.empty() && !state_->has_clock_jumped();
  state_->load_all(may_store ? Authority::Made::stored : Authority::Made::in_memory,
                   listen_host.empty());
}

Certificates::~Certificates() = default;

std::shared_ptr<const Identity> Certificates::identity() const {
  const auto snapshot = state_->current();
  return {snapshot, &snapshot->identity};
}

void Certificates::refresh() {
  const ErrorScope errors;
  State& state = *state_;
  const std::lock_guard alone(state.refreshing);
  state.server_files.reload(
      [&] { state.publish(read_own_certificate(state.settings), state.current()->client_roots); });
  state.client_files.reload(
      [&] { state.publish(state.current()->server, state.load_client_roots()); });
  if (state.settings.certificate.empty()) state.renew_if_due();
  state.warn_if_ending();
}

std::int64_t Certificates::expire_time() const { return end_of(state_->current()->leaf()); }

Trust Certificates::trust(const std::string& host) const {
  const ErrorScope errors;
  const auto snapshot = state_->current();
  return {to_pem(snapshot->server.roots), name_in_place_of(host, snapshot->leaf())};
}

bool Certificates::authority_is_new() const { return state_->authority().is_new(); }

void Certificates::mark_authority_in_use() const { state_->authority().mark_in_use(); }

ClientCertificate Certificates::certify(const std::string& caller,
                                        std::string_view public_key) const {
  const ErrorScope errors;
  if (caller.empty() || caller.size() > max_caller_bytes)
    throw Refusal::invalid_field("name must have from 1 to 64 characters");
  check_pem("public_key", public_key);
  const Key key = parse_public_key(public_key);
  if (!key)
    throw Refusal::invalid_field("public_key holds no PEM \"PUBLIC KEY\", or a damaged one");
  if (const auto fault = key_fault(key)) throw Refusal::invalid_field("public_key " + *fault);
  if (state_->has_clock_jumped()) {
    throw Refusal(Refusal::Code::failed_precondition, "CLOCK_JUMPED",
                  "the server's clock has jumped, so it certifies nobody: set it right, or if it "
                  "is right, run trust-clock");
  }
  return describe(state_->authority().certify(caller, key));
}

ClientCertificate Certificates::check_client(std::string_view certificate) const {
  const ErrorScope errors;
  check_pem("certificate", certificate);
  const Chain chain = parse_chain(certificate);
  if (chain.empty()) throw Refusal::invalid_field("certificate is not PEM, or is damaged");
  if (const auto fault = date_fault(chain.front()))
    throw Refusal::invalid_field("certificate " + *fault);
  if (const auto fault = chain_fault(chain, state_->current()->client_roots, Role::client)) {
    throw Refusal::invalid_field(
        "certificate is not a client's, from the local CA or one in tls.client_ca: " + *fault);
  }
  if (const auto fault = key_fault(public_key_of(chain.front())))
    throw Refusal::invalid_field("the certificate's key " + *fault);
  return describe(chain.front());
}

}  // namespace pairgate::tls
