//! What a timed reply needs, whichever library does the work.

use std::io::Read;

pub const WEIGHT_BITS: usize = 64;

fn cpu_nanoseconds() -> i64 {
    let mut now = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `now` outlives the call.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    assert_eq!(status, 0);
    now.tv_sec * 1_000_000_000 + now.tv_nsec
}

/// `work` gives `None` for a malformed input, and otherwise whether the signatures hold.
pub fn timed(work: impl FnOnce() -> Option<bool>) -> String {
    let start = cpu_nanoseconds();
    let valid = work() == Some(true);
    let spent = cpu_nanoseconds() - start;
    format!("{} {spent}", if valid { "valid" } else { "invalid" })
}

pub fn random_weights(count: usize) -> Vec<u8> {
    let mut weights = vec![0; count * WEIGHT_BITS / 8];
    std::fs::File::open("/dev/urandom")
        .and_then(|mut source| source.read_exact(&mut weights))
        .expect("no random bytes");
    weights
}
