// The readers, healthy and faulty, and the radio between them and the vehicles.
#pragma once

#include <list>
#include <span>

#include "reader/reader.hpp"
#include "simulator/pacer.hpp"
#include "simulator/truth.hpp"

namespace pairgate::toll::simulator {

enum class Duty {
  online,
  offline,    // until two days after the period
  repeating,  // likewise, and then it uploads its backlog twice
  late,       // until after the upload allowance
  wrong_clock,
};

class Roadside {
 public:
  Roadside(const Plan& plan, Servers& servers, Pacer& pacer, Truth& truth);

  // Of vehicles that pass a site together.
  void watch(std::span<const Pass* const> together);
  void upload(Duty duty, Seconds time);

  // Every reader judges what it holds, online or not.
  void judge();
  std::set<std::string> wrong_clocks() const;
  void count_into(Report& report) const;

 private:
  struct Shift;
  struct Post {
    std::string_view name;
    Site site;
    Duty duty;
    std::size_t shifts = 0;
    Shift* shift = nullptr;
  };
  // One reader's time at a post.
  struct Shift {
    const Post& post;
    std::string name;
    std::filesystem::path folder;
    Seconds skew;
    std::unique_ptr<Reader> reader{};
    std::deque<bool> were_suspicious{};  // newest first
    std::vector<Observation> queued{};
    bool is_over = false;
  };

  void start_shift(Post& post);
  void relieve_if_due(Post& post);
  void watch(Post& post, std::span<const Pass* const> together);
  Observation receive(const Shift& shift, const Pass& pass);
  void upload(Shift& shift);

  const Plan& plan_;
  Servers& servers_;
  Pacer& pacer_;
  Truth& truth_;
  Random random_;
  std::atomic<Seconds> time_;
  std::array<Post, 7> posts_{{{"centre", {true, Cover::live}, Duty::online},
                              {"centre-twin", {true, Cover::live}, Duty::online},
                              {"centre-offline", {true, Cover::queued}, Duty::offline},
                              {"centre-late", {true, Cover::faulty}, Duty::late},
                              {"ring", {false, Cover::live}, Duty::online},
                              {"ring-repeating", {false, Cover::queued}, Duty::repeating},
                              {"ring-wrong-clock", {false, Cover::faulty}, Duty::wrong_clock}}};
  std::list<Shift> shifts_;
  std::uint64_t passages_ = 0;
  std::uint64_t datagrams_ = 0;
  std::uint64_t lost_ = 0;
};

}  // namespace pairgate::toll::simulator
