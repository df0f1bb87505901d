//! Other forms of a compressed point, which the signature API of neither library will make.

use crate::request::Request;
use blst::*;

/// The subgroup order r, big-endian.
const ORDER: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

macro_rules! group {
    ($module:ident, $size:literal, $point:ty, $affine:ty,
     $uncompress:ident, $from_affine:ident, $multiply:ident, $add:ident,
     $compress:ident, $serialize:ident) => {
        mod $module {
            use super::*;

            /// Any point of the curve, in the subgroup or not.
            fn decode(bytes: &[u8; $size]) -> Option<$point> {
                let (mut affine, mut point) = (<$affine>::default(), <$point>::default());
                // SAFETY: `bytes` has the length that blst reads.
                unsafe {
                    if $uncompress(&mut affine, bytes.as_ptr()) != BLST_ERROR::BLST_SUCCESS {
                        return None;
                    }
                    $from_affine(&mut point, &affine);
                }
                Some(point)
            }

            /// A point whose order divides the cofactor: r times the next curve point after `near`.
            fn cofactor_part(mut near: [u8; $size]) -> $point {
                let stray = loop {
                    near[$size - 1] = near[$size - 1].wrapping_add(1);
                    if let Some(point) = decode(&near) {
                        break point;
                    }
                };
                let mut order = hex::decode(ORDER).unwrap();
                order.reverse();
                let mut part = <$point>::default();
                // SAFETY: `order` holds 256 bits.
                unsafe { $multiply(&mut part, &stray, order.as_ptr(), 255) };
                part
            }

            pub fn answer(operation: &str, bytes: [u8; $size]) -> String {
                let point = decode(&bytes).expect("not a point");
                match operation {
                    "uncompressed" => {
                        let mut out = [0; 2 * $size];
                        // SAFETY: `out` has the length that blst writes.
                        unsafe { $serialize(out.as_mut_ptr(), &point) };
                        hex::encode(out)
                    }
                    "outside_subgroup" => {
                        let (mut sum, mut out) = (<$point>::default(), [0; $size]);
                        // SAFETY: as above.
                        unsafe {
                            $add(&mut sum, &point, &cofactor_part(bytes));
                            $compress(out.as_mut_ptr(), &sum);
                        }
                        hex::encode(out)
                    }
                    other => panic!("unknown operation {other}"),
                }
            }
        }
    };
}

group! {
    g1, 48, blst_p1, blst_p1_affine,
    blst_p1_uncompress, blst_p1_from_affine, blst_p1_unchecked_mult, blst_p1_add_or_double,
    blst_p1_compress, blst_p1_serialize
}
group! {
    g2, 96, blst_p2, blst_p2_affine,
    blst_p2_uncompress, blst_p2_from_affine, blst_p2_unchecked_mult, blst_p2_add_or_double,
    blst_p2_compress, blst_p2_serialize
}

pub fn answer(mut request: Request) -> String {
    let (operation, bytes) = (request.word(), request.bytes());
    match bytes.try_into() {
        Ok(bytes) => g1::answer(operation, bytes),
        Err(bytes) => g2::answer(operation, bytes.try_into().expect("not a compressed point")),
    }
}
