//! mcl behind the line protocol of `tests/peers/blst_peer.hpp`, for these requests only:
//! `time pairings`, `time one_by_one` and `time one_key`.
//! A request that makes no sense is a fault in the benchmark, and panics.

#[path = "../../blst/src/clock.rs"]
mod clock;
mod curve;
#[allow(dead_code)] // No request here has a field of plain bytes.
#[path = "../../blst/src/request.rs"]
mod request;
mod timing;

use curve::Curve;
use request::Request;

fn answer(curve: &Curve, mut request: Request) -> String {
    match request.word() {
        "time" => timing::answer(curve, request),
        other => panic!("unknown command {other}"),
    }
}

fn main() -> std::io::Result<()> {
    let curve = Curve::init();
    for line in std::io::stdin().lines() {
        println!("{}", answer(&curve, Request::new(&line?)));
    }
    Ok(())
}
