#pragma once

#include <boost/asio/steady_timer.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "transport/link.hpp"
#include "transport/network_thread.hpp"
#include "transport/session.hpp"

namespace pairgate::transport {

// Moves one client's bytes between its link and its session, in short turns, and keeps the quotas
// told of what it holds. Everything runs on its network thread.
class Connection final : public Channel, public std::enable_shared_from_this<Connection> {
 public:
  Connection(NetworkThread& thread, Socket socket);

  void start();
  void check_time(Clock::time_point now);
  // Ends its calls, and closes once their replies have left, or soon after the deadline.
  void stop(Clock::time_point deadline);

  Peer peer_of(const Stream& stream) const override;
  std::shared_ptr<const Post> post() const override { return thread_.post(); }
  Quota& traffic() override { return *shared_.traffic; }
  void identify(const std::optional<std::string>& caller) override;
  void note_work() override { brought_work_ = true; }
  void ask_for_more(Stream& stream) override;
  void send(Stream& stream, std::string_view message) override;
  void finish(Stream& stream, Status status) override;
  void abort(Stream& stream, Status status) override;
  void reset(Stream& stream) override;
  void touch(Stream& stream) override;

 private:
  // The kinds of hold on the quota of connections.
  enum Use : std::uint8_t { unused, idle, busy };
  using Step = void (Connection::*)();

  // Runs the step unless the connection has closed, and closes it if the step throws.
  void run(Step step);

  void take_turn();
  Link::Next open();
  Link::Next receive();
  void serve(Stream& stream);
  void rest(Clock::duration time, Link::Next next);
  void await_turn(Link::Next next);

  Session& session_to_flush();
  void flush();
  void settle();
  void evict();
  void close();

  NetworkThread& thread_;
  const Shared& shared_ = thread_.shared();
  std::unique_ptr<Link> link_;        // until it closes
  std::unique_ptr<Session> session_;  // once the link is open
  Buffer output_;
  boost::asio::steady_timer rest_timer_{thread_.context()};

  Peer peer_;
  Holder holder_;
  bool is_proxy_ = false;  // one that names the client of each call
  Use use_ = unused;
  std::unique_ptr<Quota::Hold> place_;
  std::unique_ptr<Quota::Hold> memory_;

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_heard_ = start_;
  Clock::time_point last_active_ = start_;  // when a call last moved, or was open
  std::optional<Clock::time_point> leave_by_;
  bool has_pinged_ = false;
  bool has_served_ = false;
  bool brought_work_ = false;

  bool has_turn_coming_ = false;
  bool has_flush_coming_ = false;
  bool awaits_socket_ = false;  // for a turn
  bool awaits_room_ = false;    // for a flush
};

}  // namespace pairgate::transport
