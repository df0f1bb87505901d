#include "database.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <cstdio>
#include <fstream>

#include "pairgate/toll/v1/verify.pb.h"
#include "race.hpp"
#include "toll_fleet.hpp"

namespace pairgate::bench {
namespace {

constexpr std::size_t passages_in_a_month = tokens_in_a_month / 2;
constexpr std::size_t rows_in_an_import = 1000;
constexpr std::int64_t earlier_sightings = 3'000'000;

// Its own, and that of its children, whether they have ended or not.
double family_cpu_seconds(const std::string& process) {
  const std::string folder = "/proc/" + process;
  std::ifstream stat(folder + "/stat");
  double ticks = 0;
  std::string field;
  for (int number = 1; number <= 17 && stat >> field; ++number)
    ticks += number >= 14 ? std::stod(field) : 0;
  double seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
  std::ifstream children(folder + "/task/" + process + "/children");
  while (children >> field) seconds += family_cpu_seconds(field);
  return seconds;
}

class Meters {
 public:
  // The toll's writes and the seconds that they took; then CPU seconds of the three servers.
  using Reading = std::array<double, 5>;

  explicit Meters(toll::test::TollSite& site) : site_(site) {
    const std::string log = site.server().standard_error();
    const std::size_t colon = log.find("127.0.0.1:", log.find("\"metrics\"")) + 9;
    port_ = std::to_string(std::stoi(log.substr(colon + 1)));
    sql::Database books = site.books();
    std::ifstream stat("/proc/" + std::to_string(books.integer("SELECT pg_backend_pid()")) +
                       "/stat");
    for (int field = 1; field <= 4; ++field) stat >> postgres_;
  }

  Reading read() const {
    boost::asio::ip::tcp::iostream http("127.0.0.1", port_);
    http << "GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n" << std::flush;
    const std::string page = (std::ostringstream() << http.rdbuf()).str();
    const auto value = [&](const std::string& name) {
      const std::size_t place = page.find(name);
      if (place == std::string::npos) throw std::runtime_error("the toll has no" + name);
      return std::stod(page.substr(place + name.size()));
    };
    return {value("\npairgate_toll_write_seconds_count "),
            value("\npairgate_toll_write_seconds_sum "), family_cpu_seconds(postgres_),
            site_.server().cpu_seconds(), site_.signer().cpu_seconds()};
  }

  template <class Work>
  void print_row(const std::string& name, std::size_t count, const Work& work) const {
    const Reading before = read();
    for (std::size_t i = 0; i < count; ++i) work(i);
    const Reading after = read();
    std::printf("%-34s %6zu", name.c_str(), count);
    for (std::size_t i = 0; i < before.size(); ++i)
      std::printf(" %10.2f",
                  (after[i] - before[i]) / static_cast<double>(count) * (i == 0 ? 1 : 1e3));
    std::puts("");
    std::fflush(stdout);
  }

 private:
  toll::test::TollSite& site_;
  std::string port_;
  std::string postgres_;
};

class Steps {
 public:
  explicit Steps(std::size_t vehicles) : vehicles_(vehicles) {}

  void run() {
    meters_.print_row("import 1,000 vehicles", 10, [&](std::size_t i) { import(i); });
    meters_.print_row("enrol a unit", vehicles_,
                      [&](std::size_t i) { fleet_.enrol(i, codes_.at(i)); });
    meters_.print_row("issue 2,400 tokens", vehicles_,
                      [&](std::size_t i) { fleet_.open(i).register_for(tokens_in_a_month); });
    for (std::size_t i = 0; i < vehicles_; ++i) drive(i);
    fleet_.site.set_time(fleet_.time_of(passages_in_a_month));
    const double bytes = fill_road();
    for (const auto& [size, share] : {std::pair(10, 12), std::pair(100, 4), std::pair(1000, 2)}) {
      meters_.print_row("upload " + std::to_string(size) + " sightings",
                        records_.size() / share / size,
                        [&, count = size](std::size_t /*i*/) { upload(count); });
    }
    fleet_.site.set_time(toll::settlement_start(fleet_.period));
    meters_.print_row("return 1,200 tokens, and settle", vehicles_,
                      [&](std::size_t i) { fleet_.settle(i, passages_in_a_month); });
    std::printf("A sighting takes %.0f bytes, with its index.\n", bytes);
  }

 private:
  void import(std::size_t number) {
    toll::v1::ImportVehiclesRequest request;
    for (std::size_t i = 0; i < rows_in_an_import; ++i) {
      toll::v1::VehicleRow& row = *request.add_rows();
      row.set_plate(TollFleet::plate(number * rows_in_an_import + i));
      row.set_account(row.plate());
      row.set_vehicle_class("car");
      row.set_credit_limit(1'000'000);
    }
    const auto response = fleet_.site.link().call<toll::v1::ImportVehiclesResponse>(request);
    for (const auto& result : response.results()) codes_.push_back(result.vehicle().code());
  }

  void drive(std::size_t vehicle) {
    for (std::size_t i = 0; const toll::Beacon& beacon :
                            fleet_.open(vehicle).drive(fleet_.trip(0, passages_in_a_month))) {
      toll::v1::Record& record = records_.emplace_back();
      record.set_kind(toll::v1::RECORD_KIND_PASSAGE);
      record.set_sequence(records_.size());
      record.set_time(fleet_.time_of(i++));
      toll::test::ring.write(*record.mutable_position());
      record.add_broadcasts(text_of(beacon.datagrams.at(0)));
    }
  }

  // With random rows of the real size. Returns the bytes that each takes.
  double fill_road() const {
    sql::Database books = fleet_.site.books();
    books.run(
        "INSERT INTO sightings_1 (period, slot, tag, reader, time, message, plate, datagram)"
        " SELECT 1, 0, hashint8extended(i, 0), 1, 0, sha256(int8send(i)), '', ?"
        " FROM generate_series(1, ?) i",
        view_of(records_.at(0).broadcasts(0)), earlier_sightings);
    books.execute("VACUUM ANALYZE sightings_1");
    return static_cast<double>(books.integer("SELECT pg_total_relation_size('sightings_1')")) /
           earlier_sightings;
  }

  void upload(int count) {
    toll::v1::UploadRequest request;
    request.set_reader("reader");
    request.set_queue_id("queue");
    request.set_clock_time(fleet_.site.now());
    for (int i = 0; i < count; ++i) *request.add_records() = records_.at(uploaded_++);
    const auto response = fleet_.site.link().call<toll::v1::UploadResponse>(request);
    for (const auto& result : response.results()) {
      if (result.verdicts(0) != toll::v1::SIGHTING_VERDICT_ACCEPTED)
        throw std::runtime_error("an honest sighting was not accepted");
    }
  }

  std::size_t vehicles_;
  TollFleet fleet_{toll::v1::SCHEME_NO_RECORD};
  Meters meters_{fleet_.site};
  std::vector<std::string> codes_;
  std::vector<toll::v1::Record> records_;
  std::size_t uploaded_ = 0;
};

}  // namespace

void run_toll_on_postgres(std::size_t vehicles) {
  std::printf(
      "\nA no-record toll on PostgreSQL. Milliseconds for each: of wall clock in the writers' turn,"
      " and of CPU.\n%-34s %6s %10s %10s %10s %10s %10s\n",
      "", "runs", "writes", "turn", "PostgreSQL", "toll", "pairgated");
  Steps(std::max<std::size_t>(vehicles, 2)).run();
}

}  // namespace pairgate::bench
