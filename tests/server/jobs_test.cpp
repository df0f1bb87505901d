// What the services' jobs are charged, and how they are sliced.
#include <algorithm>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "job_bench.hpp"
#include "pairgate/v1/group.pb.h"
#include "pairgate/v1/signing.pb.h"
#include "pairgate/v1/verification.pb.h"
#include "service/worker_pool.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

struct KeyBench : JobBench {
  void make_key(Suite suite, std::size_t versions) {
    ring->create({"k", KeyPurpose::sign, suite}, "");
    while (--versions > 0) ring->rotate("k", "r" + std::to_string(versions));
  }

  v1::BatchVerifyRequest signed_by(std::uint32_t version, std::size_t count) const {
    std::vector<Bytes> messages(count);
    for (std::size_t i = 0; i < count; ++i) messages[i] = bytes_of(std::to_string(i));
    const std::vector<ByteView> views(messages.begin(), messages.end());
    const std::vector<Bytes> signatures = ring->sign("k", version, views).signatures;
    v1::BatchVerifyRequest request;
    for (std::size_t i = 0; i < count; ++i) {
      v1::VerifyItem& item = *request.add_items();
      item.set_key_name("k");
      item.set_message(text_of(messages[i]));
      item.set_signature(text_of(signatures[i]));
    }
    return request;
  }

  // Its signature is of the first message only.
  v1::BatchVerifyRequest multi_signature(std::size_t messages) const {
    v1::BatchVerifyRequest request = signed_by(0, 1);
    request.mutable_items(0)->clear_message();
    for (std::size_t i = 0; i < messages; ++i)
      request.mutable_items(0)->add_messages(std::to_string(i));
    return request;
  }

  std::size_t slices_of(std::string_view method, const google::protobuf::MessageLite& request) {
    return run_out(*job_for(method, request));
  }

  // For each item, the version that signed it, or 0 for a mismatch.
  static std::vector<std::uint32_t> signers_in(service::Job& job) {
    const auto response = response_of<v1::BatchVerifyResponse>(job);
    std::vector<std::uint32_t> versions;
    for (const v1::Verdict& verdict : response.verdicts()) {
      REQUIRE(verdict.reason() == (verdict.valid() ? v1::REASON_UNSPECIFIED : v1::REASON_MISMATCH));
      versions.push_back(verdict.key_version());
    }
    return versions;
  }
};

using Signers = std::vector<std::uint32_t>;

TEST_CASE_METHOD(KeyBench, "a multi-signature by name is charged for every version that may do") {
  make_key(Suite::bls24_509_g2_pop, 18);
  v1::BatchVerifyRequest request = multi_signature(4096);
  const service::Job::Plan plan = job_for("BatchVerify", request)->plan();
  CHECK(plan.items == std::size_t{4096} * 16 * 16);
  CHECK(plan.working_memory >= std::size_t{4096} * 768);  // their hashes

  for (const std::uint32_t version : {1, 2, 3}) ring->disable("k", version);
  CHECK(job_for("BatchVerify", request)->plan().items == std::size_t{4096} * 16 * 15);
  request.mutable_items(0)->set_key_version(9);
  CHECK(job_for("BatchVerify", request)->plan().items == std::size_t{4096} * 16);
}

TEST_CASE_METHOD(KeyBench,
                 "a signature by name is charged once, and again for each older version") {
  make_key(Suite::g1_basic, 4);
  const std::uint32_t version = GENERATE(4, 3, 1);
  const auto job = job_for("BatchVerify", signed_by(version, 20));
  CHECK(job->plan().items == 20);
  run_out(*job);
  CHECK(signers_in(*job) == Signers(20, version));
  CHECK(charged_later == std::size_t{20} * (4 - version));
}

TEST_CASE_METHOD(KeyBench, "a batch that passes under an older version must pass twice") {
  make_key(Suite::g1_basic, 2);
  v1::BatchVerifyRequest request = signed_by(1, 4);
  const auto pauses_under = [&](std::uint32_t version) {
    for (v1::VerifyItem& item : *request.mutable_items()) item.set_key_version(version);
    return slices_of("BatchVerify", request) - 1;
  };
  CHECK(pauses_under(0) == pauses_under(2) + 2 * pauses_under(1));
}

TEST_CASE_METHOD(KeyBench, "one request cannot overdraw a rate without bound") {
  make_key(Suite::bls24_509_g2_pop, 2);
  v1::BatchVerifyRequest request = multi_signature(4096);
  v1::VerifyItem repeats = request.items(0);  // as dear, but refused at once
  repeats.set_messages(1, "0");
  *request.mutable_items(0) = repeats;
  request.add_items()->CopyFrom(repeats);
  rate = 100;
  CHECK(job_for("BatchVerify", request)->plan().items == 131'072);

  request.mutable_items(1)->mutable_messages()->RemoveLast();
  request.MergeFrom(signed_by(1, 1));
  const auto job = job_for("BatchVerify", request);
  run_out(*job);
  CHECK(refusal_of<Refusal>([&] { job->respond(); }) == "TOO_MANY_ITEMS");

  request.MergeFrom(signed_by(1, 1));
  CHECK(refusal_of<Refusal>([&] { job_for("BatchVerify", request); }) == "TOO_MANY_ITEMS");
  rate = 5000;
  const auto afforded = job_for("BatchVerify", request);
  run_out(*afforded);
  CHECK(response_of<v1::BatchVerifyResponse>(*afforded).verdicts(3).key_version() == 1);
}

TEST_CASE_METHOD(KeyBench, "long messages are charged by their length") {
  make_key(Suite::g1_basic, 1);
  const std::string long_message(160 << 10, 'm');
  v1::BatchVerifyRequest request = multi_signature(1);
  request.mutable_items(0)->add_messages(long_message);
  CHECK(job_for("BatchVerify", request)->plan().items == 2 + 10);
  v1::SignRequest signing;
  signing.set_key_name("k");
  signing.set_message(long_message);
  CHECK(job_for("Sign", signing)->plan().items == 1 + 10);
}

TEST_CASE_METHOD(KeyBench, "one large item takes more slices, the larger it is") {
  make_key(Suite::g1_aug, 1);
  const std::string key(text_of(ring->find("k")->versions[0].public_key));
  const std::string point = signed_by(0, 1).items(0).signature();
  CHECK(slices_of("BatchVerify", multi_signature(4096)) >=
        slices_of("BatchVerify", multi_signature(512)) + 7);

  const auto aggregate_slices = [&](std::size_t keys, std::size_t bytes) {
    v1::AggregateVerifyRequest request;
    request.set_suite("g1-aug");
    request.set_signature(point);
    for (std::size_t i = 0; i < keys; ++i) {
      request.add_public_keys(key);
      request.add_messages(std::to_string(i) + std::string(bytes, 'm'));
    }
    return slices_of("AggregateVerify", request);
  };
  CHECK(aggregate_slices(1024, 0) >= aggregate_slices(200, 0) + 6);
  CHECK(aggregate_slices(3, 1300 << 10) > aggregate_slices(3, 0));

  const auto product_slices = [&](std::size_t pairs) {
    v1::ComputeRequest request;
    v1::GroupTask& task = *request.add_tasks();
    task.set_curve("bls12-381");
    task.set_operation(v1::GROUP_OPERATION_PAIRING_CHECK);
    while (pairs-- > 0) task.mutable_input()->append(point + key);
    return slices_of("Compute", request);
  };
  CHECK(product_slices(1024) >= product_slices(200) + 6);
}

TEST_CASE_METHOD(KeyBench, "signing, adding up and bad signatures go in slices too") {
  make_key(Suite::g1_basic, 1);
  v1::BatchVerifyRequest batch = signed_by(0, 520);
  v1::BatchSignRequest signing;
  signing.set_key_name("k");
  v1::AggregateRequest adding;
  adding.set_suite("g1-basic");
  std::vector<Bytes> signatures;
  for (const v1::VerifyItem& item : batch.items()) {
    signing.add_messages(item.message());
    adding.add_signatures(item.signature());
    signatures.push_back(bytes_of(item.signature()));
  }
  const auto signer = job_for("BatchSign", signing);
  CHECK(run_out(*signer) >= 5);
  const auto made = response_of<v1::BatchSignResponse>(*signer);
  CHECK(std::ranges::equal(made.signatures(), adding.signatures()));

  const auto adder = job_for("Aggregate", adding);
  CHECK(run_out(*adder) >= 2);
  CHECK(bytes_of(response_of<v1::AggregateResponse>(*adder).signature()) ==
        bls::aggregate(Suite::g1_basic, signatures));

  const std::size_t when_clean = slices_of("BatchVerify", batch);
  for (v1::VerifyItem& item : *batch.mutable_items()) item.mutable_message()->push_back('x');
  const auto verifier = job_for("BatchVerify", batch);
  CHECK(run_out(*verifier) >= when_clean + 16);
  CHECK(signers_in(*verifier) == Signers(520, 0));
}

TEST_CASE_METHOD(KeyBench, "a large batch has only a few parts under way at a time") {
  make_key(Suite::bls24_509_g2_basic, 1);
  v1::BatchVerifyRequest request = signed_by(0, 1);
  request.mutable_items(0)->set_signature("short");
  while (request.items_size() < 4096) request.MergeFrom(v1::BatchVerifyRequest(request));
  const auto job = job_for("BatchVerify", request);
  CHECK(job->plan().slices == 4);
  run_out(*job);
  const auto response = response_of<v1::BatchVerifyResponse>(*job);
  CHECK(std::ranges::count(response.verdicts(), v1::REASON_SIGNATURE_LENGTH,
                           &v1::Verdict::reason) == 4096);
}

TEST_CASE_METHOD(KeyBench, "a merged batch leaves the search for bad signatures to their senders") {
  make_key(Suite::g1_basic, 1);
  const v1::BatchVerifyRequest good = signed_by(0, 32);
  v1::BatchVerifyRequest bad = good;
  for (int i = 1; i < 32; ++i) bad.mutable_items(i)->mutable_message()->push_back('x');
  std::vector<std::unique_ptr<service::Job>> jobs;
  std::vector<service::Job*> merged;
  merged.reserve(16);
  for (std::size_t i = 0; i < 16; ++i)
    merged.push_back(jobs.emplace_back(job_for("BatchVerify", i < 8 ? good : bad)).get());
  jobs[0]->plan().merger(merged);

  std::size_t left = 0;
  Signers first_only(32, 0);
  first_only[0] = 1;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    left += run_out(*jobs[i], 1) > 1 ? 1 : 0;
    CHECK(signers_in(*jobs[i]) == (i < 8 ? Signers(32, 1) : first_only));
  }
  CHECK(left >= 8);
}

TEST_CASE_METHOD(KeyBench, "a cancelled multi-signature runs no further slice") {
  struct Leaver final : service::Job {
    Plan plan() const override { return job->plan(); }
    void run(std::size_t slice) override {
      job->run(slice);
      after_slice();
    }
    std::size_t next_round() override { return job->next_round(); }
    std::string respond() override { return job->respond(); }

    std::unique_ptr<Job> job;
    std::function<void()> after_slice;
  };

  make_key(Suite::bls24_509_g2_pop, 16);
  std::size_t slices = 0;
  std::promise<std::exception_ptr> error;
  const auto task = std::make_shared<service::Task>();
  service::WorkerPool pool(1);
  auto leaver = std::make_unique<Leaver>();
  leaver->job = job_for("BatchVerify", multi_signature(4096));
  leaver->after_slice = [&] {
    if (++slices == 10) pool.cancel(task);
  };
  task->plan = leaver->plan();
  task->job = std::move(leaver);
  task->done = [&](const service::Outcome& outcome) { error.set_value(outcome.error); };
  pool.submit(task);
  const std::exception_ptr cause = error.get_future().get();
  REQUIRE(cause);
  CHECK(refusal_of<Refusal>([&] { std::rethrow_exception(cause); }) == "CANCELLED");
  CHECK(slices == 10);
}

}  // namespace
}  // namespace pairgate::test
