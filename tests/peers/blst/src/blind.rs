//! The signer's half of blind BLS in G1, which blst's signature API does not have.

use crate::request::Request;
use blst::*;

const SECRET_BITS: usize = 255;

pub fn secret(bytes: &[u8]) -> blst_scalar {
    let bytes: &[u8; 32] = bytes.try_into().expect("not a secret key");
    let mut scalar = blst_scalar::default();
    // SAFETY: `bytes` has the length that blst reads.
    unsafe { blst_scalar_from_bendian(&mut scalar, bytes.as_ptr()) };
    scalar
}

/// Decompresses each point, checks its subgroup, multiplies it in constant time and compresses it.
/// `None` if a point is malformed, outside the subgroup or infinity.
///
/// `blst_sign_pk_in_g2` has the same GLV multiplication, but then inverts once for each point.
/// Here the batch shares one inversion.
pub fn sign(secret: &blst_scalar, blinded: &[Vec<u8>]) -> Option<Vec<[u8; 48]>> {
    let multiply = |bytes: &Vec<u8>| {
        let affine: blst_p1_affine = min_sig::Signature::sig_validate(bytes, true).ok()?.into();
        let (mut point, mut product) = (blst_p1::default(), blst_p1::default());
        // SAFETY: the scalar holds 256 bits.
        unsafe {
            blst_p1_from_affine(&mut point, &affine);
            blst_p1_mult(&mut product, &point, secret.b.as_ptr(), SECRET_BITS);
        }
        Some(product)
    };
    let products = blinded.iter().map(multiply).collect::<Option<Vec<_>>>()?;
    let products = p1_affines::from(&products);
    let compress = |point: &blst_p1_affine| min_sig::Signature::from(*point).compress();
    Some(products.as_slice().iter().map(compress).collect())
}

pub fn answer(mut request: Request) -> String {
    match sign(&secret(&request.bytes()), &request.list()) {
        Some(signatures) => hex::encode(signatures.concat()),
        None => "refused".into(),
    }
}
