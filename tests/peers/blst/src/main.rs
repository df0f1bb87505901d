//! blst behind a line protocol: one request on standard input, one reply on standard output.
//!
//! A request is a command and its fields, separated by single spaces. Bytes are hex, and each
//! entry of a list ends in a comma. `tests/peers/blst_peer.hpp` describes the commands.
//! A request that makes no sense is a fault in the test, and panics.

mod blind;
mod clock;
mod points;
mod request;
mod scheme;
mod timing;

use request::Request;

fn answer(mut request: Request) -> String {
    match request.word() {
        "scheme" => scheme::answer(request),
        "point" => points::answer(request),
        "blind_sign" => blind::answer(request),
        "time" => timing::answer(request),
        other => panic!("unknown command {other}"),
    }
}

fn main() -> std::io::Result<()> {
    for line in std::io::stdin().lines() {
        println!("{}", answer(Request::new(&line?)));
    }
    Ok(())
}
