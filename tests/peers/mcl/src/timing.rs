//! mcl's side of the benchmarks. Each reply is a verdict and the CPU nanoseconds that it took.
//! The clock starts once the request is parsed, so the peer pays nothing for transport.

use crate::clock::{random_weights, timed, WEIGHT_BITS};
use crate::curve::{checked_key, checked_signature, hash_to_g1, scalar, weighted_sum, Curve};
use crate::request::Request;
use mcl_rust::GT;

/// Checks e(Σ wᵢ·H(mᵢ), key) · e(Σ wᵢ·σᵢ, -Q) = 1, with the key checked beforehand.
fn one_key(curve: &Curve, mut request: Request) -> String {
    let (keys, messages, signatures) = (request.list(), request.list(), request.list());
    let key = checked_key(&keys[0]).expect("not a key");
    timed(|| {
        let signatures = signatures.iter().map(|bytes| checked_signature(bytes));
        let signatures = signatures.collect::<Option<Vec<_>>>()?;
        let hashes = messages.iter().map(|m| hash_to_g1(m)).collect();

        let weights = random_weights(signatures.len());
        let weights: Vec<_> = weights.chunks(WEIGHT_BITS / 8).map(scalar).collect();
        let hash_sum = weighted_sum(hashes, &weights);
        Some(curve.holds(&hash_sum, &key, &weighted_sum(signatures, &weights)))
    })
}

/// One plain verification after another, each with its key and subgroup checks.
fn one_by_one(curve: &Curve, mut request: Request) -> String {
    let (keys, messages, signatures) = (request.list(), request.list(), request.list());
    timed(|| {
        let mut valid = true;
        for (i, message) in messages.iter().enumerate() {
            let key = checked_key(&keys[i])?;
            let signature = checked_signature(&signatures[i])?;
            valid &= curve.holds(&hash_to_g1(message), &key, &signature);
        }
        Some(valid)
    })
}

fn pairings(curve: &Curve, count: usize) -> String {
    let pairing = || {
        let mut result = GT::zero();
        mcl_rust::pairing(&mut result, &curve.p, &curve.q);
        result
    };
    timed(|| Some((0..count).all(|_| !pairing().is_one())))
}

pub fn answer(curve: &Curve, mut request: Request) -> String {
    match request.word() {
        "one_key" => one_key(curve, request),
        "one_by_one" => one_by_one(curve, request),
        "pairings" => pairings(curve, request.word().parse().expect("not a count")),
        other => panic!("unknown work {other}"),
    }
}
