#include "program/commands.hpp"
#include "program/reader/run.hpp"

void pairgate::toll::add_reader_command(cli::options::Program& program) {
  using cli::options::add_text;
  static roadside::RunOptions options;
  auto* run = program.add(program.add_group("reader", "Check traffic at the roadside"), "run",
                          roadside::run, options,
                          "Hear broadcasts, match them with a camera's plates, and upload them");
  run->footer("It runs until SIGINT or SIGTERM, and then prints its counts. So does SIGUSR1.");
  add_text(run, "--name", "NAME", options.name, "As given to `readers add`")->required();
  add_text(run, "--folder", "DIR", options.folder, "For its queue, and its copy of the schedule")
      ->required();
  add_text(run, "--position", "LAT,LON", options.position,
           "Where it stands, in degrees, until the camera's feed says otherwise")
      ->required();
  add_text(run, "--camera", "FILE", options.camera,
           "CSV or JSON Lines, from a growing file, a FIFO or \"-\": plate, and\n"
           "optionally time, class, sources, latitude and longitude")
      ->required();
  add_text(run, "--radio", "HOST:PORT", options.radio,
           "Where to hear UDP datagrams (default: " + options.radio + ')');
  add_text(run, "--clock-file", "FILE", options.clock_file,
           "Take the time from this file, in seconds since 1970 (needs --insecure)");
}
