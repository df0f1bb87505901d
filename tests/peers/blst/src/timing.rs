//! blst's side of the benchmarks. Each reply is a verdict and the CPU nanoseconds that it took.
//! The clock starts once the request is parsed, so the peer pays nothing for transport.

use crate::blind;
use crate::clock::{random_weights, timed, WEIGHT_BITS};
use crate::request::Request;
use crate::scheme::{refs, slices, Suite};
use blst::*;
use std::hint::black_box;
use std::ptr::null;

fn hash_to_g1(message: &[u8], tag: &[u8]) -> blst_p1 {
    let mut point = blst_p1::default();
    let (m, t) = (message, tag);
    // SAFETY: each pointer comes with its length.
    unsafe {
        blst_hash_to_g1(
            &mut point,
            m.as_ptr(),
            m.len(),
            t.as_ptr(),
            t.len(),
            null(),
            0,
        )
    };
    point
}

/// blst's batch verification, with the keys decoded and checked before or on the clock.
macro_rules! distinct_keys {
    ($name:ident, $layout:ident, $suite:literal) => {
        fn $name(&self, checked_before: bool) -> String {
            let tag = Suite::parse($suite).tag("SIG");
            let check_keys = || {
                let check = |bytes: &Vec<u8>| $layout::PublicKey::key_validate(bytes).ok();
                self.keys.iter().map(check).collect::<Option<Vec<_>>>()
            };
            let checked = checked_before.then(check_keys);
            timed(|| {
                let keys = checked.unwrap_or_else(check_keys)?;
                let decode = |bytes: &Vec<u8>| $layout::Signature::from_bytes(bytes).ok();
                let signatures = self.signatures.iter().map(decode);
                let signatures = signatures.collect::<Option<Vec<_>>>()?;
                let weights: Vec<_> = random_weights(signatures.len())
                    .chunks(WEIGHT_BITS / 8)
                    .map(|weight| {
                        let mut scalar = blst_scalar::default();
                        scalar.b[..weight.len()].copy_from_slice(weight);
                        scalar
                    })
                    .collect();
                let result = $layout::Signature::verify_multiple_aggregate_signatures(
                    &slices(&self.messages),
                    &tag,
                    &refs(&keys),
                    false,
                    &refs(&signatures),
                    true,
                    &weights,
                    WEIGHT_BITS,
                );
                Some(result == BLST_ERROR::BLST_SUCCESS)
            })
        }
    };
}

struct Batch {
    keys: Vec<Vec<u8>>,
    messages: Vec<Vec<u8>>,
    signatures: Vec<Vec<u8>>,
}

impl Batch {
    fn read(mut request: Request) -> Self {
        Self {
            keys: request.list(),
            messages: request.list(),
            signatures: request.list(),
        }
    }

    /// Checks e(Σ wᵢ·H(mᵢ), key) · e(-Σ wᵢ·σᵢ, Q) = 1, with the key checked beforehand.
    /// blst's own batch call is much slower here: it runs one Miller loop per signature.
    fn one_key(&self) -> String {
        let tag = Suite::parse("g1-basic").tag("SIG");
        let key = min_sig::PublicKey::key_validate(&self.keys[0]).unwrap();
        timed(|| {
            let check = |bytes: &Vec<u8>| min_sig::Signature::sig_validate(bytes, false).ok();
            let signatures = self.signatures.iter().map(check);
            let signatures = signatures.collect::<Option<Vec<_>>>()?;
            let hashes: Vec<_> = self.messages.iter().map(|m| hash_to_g1(m, &tag)).collect();

            let weights = random_weights(signatures.len());
            let hash_sum = p1_affines::from(&hashes).mult(&weights, WEIGHT_BITS);
            let mut signature_sum: blst_p1 = signatures.mult(&weights, WEIGHT_BITS).into();
            // SAFETY: the point is initialised, and the generator is a constant.
            let generator = unsafe {
                blst_p1_cneg(&mut signature_sum, true);
                *blst_p2_affine_generator()
            };
            let sums = p1_affines::from(&[hash_sum, signature_sum]);
            let product = blst_fp12::miller_loop_n(&[key.into(), generator], sums.as_slice());
            Some(product.final_exp() == blst_fp12::default())
        })
    }

    distinct_keys!(distinct_keys, min_pk, "g2-basic");
    distinct_keys!(distinct_keys_g1, min_sig, "g1-basic");

    /// Checks e(Σ wᵢ·keyᵢ, H(m)) · e(-P, Σ wᵢ·σᵢ) = 1, with the keys checked beforehand.
    fn one_message(&self) -> String {
        let tag = Suite::parse("g2-basic").tag("SIG");
        let check_key = |bytes: &Vec<u8>| min_pk::PublicKey::key_validate(bytes).unwrap();
        let keys: Vec<_> = self.keys.iter().map(check_key).collect();
        timed(|| {
            let message = &self.messages[0];
            if self.messages.iter().any(|other| other != message) {
                return None;
            }
            let check = |bytes: &Vec<u8>| min_pk::Signature::sig_validate(bytes, false).ok();
            let signatures = self.signatures.iter().map(check);
            let signatures = signatures.collect::<Option<Vec<_>>>()?;
            let weights = random_weights(signatures.len());
            let key = keys.mult(&weights, WEIGHT_BITS).to_public_key();
            let sum = signatures.mult(&weights, WEIGHT_BITS).to_signature();
            Some(sum.verify(false, message, &tag, &[], &key, false) == BLST_ERROR::BLST_SUCCESS)
        })
    }

    /// One plain verification after another, each with its key and subgroup checks.
    fn one_by_one(&self) -> String {
        let tag = Suite::parse("g1-basic").tag("SIG");
        timed(|| {
            let mut valid = true;
            for (i, message) in self.messages.iter().enumerate() {
                let key = min_sig::PublicKey::from_bytes(&self.keys[i]).ok()?;
                let signature = min_sig::Signature::from_bytes(&self.signatures[i]).ok()?;
                let result = signature.verify(true, message, &tag, &[], &key, true);
                valid &= result == BLST_ERROR::BLST_SUCCESS;
            }
            Some(valid)
        })
    }

    /// Signs and compresses each message. Here the one key is a secret.
    fn signing(&self) -> String {
        let tag = Suite::parse("g1-basic").tag("SIG");
        let key = min_sig::SecretKey::from_bytes(&self.keys[0]).unwrap();
        timed(|| {
            let sign = |message: &Vec<u8>| key.sign(message, &tag, &[]).compress().to_vec();
            let signatures: Vec<_> = self.messages.iter().map(sign).collect();
            Some(signatures == self.signatures)
        })
    }

    /// The same for messages that are blinded points.
    fn blind_signing(&self) -> String {
        let secret = blind::secret(&self.keys[0]);
        timed(|| Some(self.signatures == blind::sign(&secret, &self.messages)?))
    }
}

fn pairings(count: usize) -> String {
    // SAFETY: the generators are constants.
    let (p, q) = unsafe { (*blst_p1_affine_generator(), *blst_p2_affine_generator()) };
    let pairing = || blst_fp12::miller_loop(black_box(&q), black_box(&p)).final_exp();
    timed(|| Some((0..count).all(|_| pairing() != blst_fp12::default())))
}

pub fn answer(mut request: Request) -> String {
    match request.word() {
        "one_key" => Batch::read(request).one_key(),
        "checked_keys" => Batch::read(request).distinct_keys(true),
        "checked_keys_g1" => Batch::read(request).distinct_keys_g1(true),
        "one_message" => Batch::read(request).one_message(),
        "new_keys" => Batch::read(request).distinct_keys(false),
        "one_by_one" => Batch::read(request).one_by_one(),
        "signing" => Batch::read(request).signing(),
        "blind_signing" => Batch::read(request).blind_signing(),
        "pairings" => pairings(request.word().parse().expect("not a count")),
        other => panic!("unknown work {other}"),
    }
}
