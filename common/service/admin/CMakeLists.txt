pairgate_part(admin
  SOURCES admin_profile.cpp
  EXPORTS ALL
  USES pairgate_callers pairgate_telemetry pairgate_tls pairgate_wire)
