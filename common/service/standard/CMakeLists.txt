# Standard schemas. Reflection finds whatever is linked, so grpcurl can show an error's details.
pairgate_messages(pairgate_standard_schemas ROOT ..
                  FILES standard/error_details standard/health standard/reflection)
