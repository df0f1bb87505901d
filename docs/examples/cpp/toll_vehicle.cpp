// The unit in a vehicle: it keeps its tokens topped up, and asks what to broadcast at one place.
#include <iostream>
#include <pairgate/toll/vehicle.hpp>

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: toll_vehicle UNIT LATITUDE LONGITUDE");
  // The file knows the server since Vehicle::enrol(), or `pairgate-toll vehicle enrol`.
  pairgate::toll::Vehicle vehicle(argv[1]);

  // At home. The server knows who asks, but never sees the tokens.
  vehicle.top_up(100);

  // On the road, with no server: once for each fix of the satellite receiver.
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const pairgate::toll::Fix fix{now, std::stod(argv[2]), std::stod(argv[3])};
  for (const pairgate::toll::Beacon& beacon : vehicle.drive({&fix, 1}))
    std::cout << "datagrams for the radio: " << beacon.datagrams.size() << '\n';
} catch (const pairgate::toll::VehicleError& error) {
  std::cerr << "the unit: " << error.what() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
