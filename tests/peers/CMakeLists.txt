# The peer itself is a Rust program, which ./dev interop and ./dev bench build.
pairgate_part(peers EXPORTS ALL SOURCES blst_peer.cpp USES pairgate_bls pairgate_support)
target_compile_definitions(pairgate_peers PRIVATE
                           PAIRGATE_PEERS="${PROJECT_BINARY_DIR}/peers/release/")
