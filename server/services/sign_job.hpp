#pragma once

#include <cstddef>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "services/sliced_job.hpp"

namespace pairgate::services {

// Signs a list of messages with one version of a key. No signature leaves before its audit record
// is written. A subclass owns the request, and shapes the response.
class SignJob : public SlicedJob {
 public:
  Plan plan() const final;
  std::string respond() final;

 protected:
  SignJob(const service::Request& request, const Resources& resources)
      : SlicedJob(resources), use_(request.audit_event()) {}

  // Takes one or more messages, which must last as long as the job.
  void prepare(const service::Request& request, const std::string& key_name,
               std::uint32_t key_version, std::vector<ByteView> messages,
               std::size_t request_memory);

 private:
  virtual std::string encode_response(std::span<const Bytes> signatures,
                                      std::uint32_t key_version) const = 0;
  void sign(std::span<const ByteView> messages, std::span<Bytes> signatures) const;
  Steps work(std::size_t part) final;
  static void run_merged(std::span<Job* const> jobs);
  static void sign_together(std::span<SignJob* const> jobs);

  telemetry::AuditEvent use_;  // also says which key and version
  std::vector<ByteView> messages_;
  std::size_t memory_ = 0;
  std::size_t weight_ = 1;
  std::size_t charge_ = 0;
  std::vector<Bytes> signatures_;
  std::vector<std::exception_ptr> refusals_;  // for each part
  bool audited_ = false;
};

}  // namespace pairgate::services
