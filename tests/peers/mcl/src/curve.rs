//! The suite g1-basic on mcl, with the parts of mcl's C interface that `mcl_rust` leaves out.

use mcl_rust::{CurveType, Fr, G1, G2, GT};
use std::ffi::c_int;

const TAG: &[u8] = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";
const MAP_TO_MODE_HASH_TO_CURVE: c_int = 5;
const G1_GENERATOR: &str = "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905\
                            a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb";
const G2_GENERATOR: &str = "93e02b6052719f607dacd3a088274f65596bd0d09920b61a\
                            b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e\
                            024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02\
                            b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8";

extern "C" {
    fn mclBn_setETHserialization(enable: c_int);
    fn mclBn_setMapToMode(mode: c_int) -> c_int;
    fn mclBn_verifyOrderG1(enable: c_int);
    fn mclBn_verifyOrderG2(enable: c_int);
    fn mclBnG1_setDst(tag: *const u8, length: usize) -> c_int;
    // The crate's wrapper takes a shared slice, though mcl may normalise the points in place.
    fn mclBnG1_mulVec(sum: *mut G1, points: *mut G1, weights: *const Fr, count: usize);
    fn mclBn_getUint64NumToPrecompute() -> c_int;
    fn mclBn_precomputeG2(lines: *mut u64, point: *const G2);
    fn mclBn_precomputedMillerLoop2mixed(
        product: *mut GT,
        p1: *const G1,
        q1: *const G2,
        p2: *const G1,
        q2_lines: *const u64,
    );
}

pub struct Curve {
    pub p: G1,
    pub q: G2,
    /// The lines of -Q never change, so no verification pays for them.
    minus_q_lines: Vec<u64>,
}

impl Curve {
    /// mcl's settings are global: call this before anything else in this module.
    pub fn init() -> Self {
        assert!(mcl_rust::init(CurveType::BLS12_381));
        // SAFETY: mcl is initialised, and the tag comes with its length.
        unsafe {
            mclBn_setETHserialization(1);
            mclBn_verifyOrderG1(1);
            mclBn_verifyOrderG2(1);
            assert_eq!(mclBn_setMapToMode(MAP_TO_MODE_HASH_TO_CURVE), 0);
            assert_eq!(mclBnG1_setDst(TAG.as_ptr(), TAG.len()), 0);
        }
        let p = checked_signature(&hex::decode(G1_GENERATOR).unwrap()).unwrap();
        let q = checked_key(&hex::decode(G2_GENERATOR).unwrap()).unwrap();
        // SAFETY: the buffer has the length that mcl asks for.
        let minus_q_lines = unsafe {
            let mut lines = vec![0; mclBn_getUint64NumToPrecompute() as usize];
            mclBn_precomputeG2(lines.as_mut_ptr(), &(&G2::zero() - &q));
            lines
        };
        Self {
            p,
            q,
            minus_q_lines,
        }
    }

    /// Checks e(hash, key) · e(signature, -Q) = 1, with one shared Miller loop.
    pub fn holds(&self, hash: &G1, key: &G2, signature: &G1) -> bool {
        let (mut product, mut result) = (GT::zero(), GT::zero());
        let lines = self.minus_q_lines.as_ptr();
        // SAFETY: mcl made the lines, and the rest are references.
        unsafe { mclBn_precomputedMillerLoop2mixed(&mut product, hash, key, signature, lines) };
        mcl_rust::final_exp(&mut result, &product);
        result.is_one()
    }
}

/// Decoding checks the subgroup, but would ignore trailing bytes.
pub fn checked_signature(bytes: &[u8]) -> Option<G1> {
    let mut point = G1::zero();
    (bytes.len() == 48 && point.deserialize(bytes)).then_some(point)
}

/// Likewise, and a key may not be the identity.
pub fn checked_key(bytes: &[u8]) -> Option<G2> {
    let mut point = G2::zero();
    (bytes.len() == 96 && point.deserialize(bytes) && !point.is_zero()).then_some(point)
}

pub fn hash_to_g1(message: &[u8]) -> G1 {
    let mut point = G1::zero();
    assert!(point.set_hash_of(message));
    point
}

pub fn scalar(little_endian: &[u8]) -> Fr {
    let mut scalar = Fr::zero();
    assert!(scalar.set_little_endian(little_endian));
    scalar
}

pub fn weighted_sum(mut points: Vec<G1>, weights: &[Fr]) -> G1 {
    assert_eq!(points.len(), weights.len());
    let mut sum = G1::zero();
    // SAFETY: both arrays have this length.
    unsafe {
        mclBnG1_mulVec(
            &mut sum,
            points.as_mut_ptr(),
            weights.as_ptr(),
            weights.len(),
        )
    };
    sum
}
