//! The six IETF ciphersuites on blst. blst leaves domain tags, augmentation and the rule on
//! distinct messages to its caller, so they are taken from the draft here, not from Pairgate.

use crate::request::Request;
use blst::BLST_ERROR;

/// Why an input was refused, in the words of `pairgate::reason_name`.
type Refusal = String;

pub struct Suite {
    group: String,
    variant: &'static str,
}

impl Suite {
    pub fn parse(alias: &str) -> Self {
        let (group, variant) = alias.split_once('-').expect("not a suite alias");
        let variant = match variant {
            "basic" => "NUL",
            "aug" => "AUG",
            "pop" => "POP",
            other => panic!("unknown variant {other}"),
        };
        let group = group.to_uppercase();
        Self { group, variant }
    }

    pub fn signs_in_g1(&self) -> bool {
        self.group == "G1"
    }

    /// `purpose` is "SIG" for signatures and "POP" for proofs of possession.
    pub fn tag(&self, purpose: &str) -> Vec<u8> {
        let Self { group, variant } = self;
        format!("BLS_{purpose}_BLS12381{group}_XMD:SHA-256_SSWU_RO_{variant}_").into_bytes()
    }

    fn signing_tag(&self, custom: Vec<u8>) -> Vec<u8> {
        if custom.is_empty() {
            self.tag("SIG")
        } else {
            custom
        }
    }

    fn signed_bytes(&self, public_key: &[u8], message: &[u8]) -> Vec<u8> {
        match self.variant {
            "AUG" => [public_key, message].concat(),
            _ => message.to_vec(),
        }
    }
}

fn refusal(field: &str, error: BLST_ERROR, length: usize, compressed_length: usize) -> Refusal {
    let fault = match error {
        _ if field == "public_key" && length == 0 => return "no_public_key".into(),
        // blst has one error for a wrong length and for wrong content.
        BLST_ERROR::BLST_BAD_ENCODING => {
            if length == compressed_length || length == 2 * compressed_length {
                "encoding"
            } else {
                "length"
            }
        }
        BLST_ERROR::BLST_POINT_NOT_ON_CURVE => "not_on_curve",
        BLST_ERROR::BLST_POINT_NOT_IN_GROUP => "not_in_subgroup",
        BLST_ERROR::BLST_PK_IS_INFINITY => "infinity",
        other => panic!("unexpected {other:?}"),
    };
    format!("{field}_{fault}")
}

fn verdict(result: BLST_ERROR) -> Result<String, Refusal> {
    match result {
        BLST_ERROR::BLST_SUCCESS => Ok("valid".into()),
        _ => Err("mismatch".into()),
    }
}

pub fn refs<T>(items: &[T]) -> Vec<&T> {
    items.iter().collect()
}

pub fn slices(items: &[Vec<u8>]) -> Vec<&[u8]> {
    items.iter().map(Vec::as_slice).collect()
}

// blst's two modules have the same shape but share no trait.
macro_rules! scheme {
    ($module:ident, key: $key_length:literal, signature: $signature_length:literal) => {
        mod $module {
            use super::*;
            use blst::$module::*;

            fn key(bytes: &[u8]) -> Result<PublicKey, Refusal> {
                PublicKey::key_validate(bytes)
                    .map_err(|error| refusal("public_key", error, bytes.len(), $key_length))
            }

            fn signature(bytes: &[u8]) -> Result<Signature, Refusal> {
                Signature::sig_validate(bytes, false)
                    .map_err(|error| refusal("signature", error, bytes.len(), $signature_length))
            }

            fn secret(request: &mut Request) -> SecretKey {
                SecretKey::from_bytes(&request.bytes()).expect("not a secret key")
            }

            fn verify(suite: &Suite, mut request: Request) -> Result<String, Refusal> {
                let keys = request.list().into_iter().map(|bytes| key(&bytes));
                let mut keys = keys.collect::<Result<Vec<_>, _>>()?;
                let messages = request.list();
                let signature = signature(&request.bytes())?;
                let tag = suite.signing_tag(request.bytes());

                if messages.len() == 1 && suite.variant == "POP" {
                    let sum = AggregatePublicKey::aggregate(&refs(&keys), false).unwrap();
                    keys = vec![key(&sum.to_public_key().compress())?];
                }
                let signed: Vec<_> = std::iter::zip(&keys, messages.iter().cycle())
                    .map(|(key, message)| suite.signed_bytes(&key.compress(), message))
                    .collect();
                let signed = slices(&signed);
                if suite.variant == "NUL" && !blst::uniq(&signed) {
                    return Err("duplicate_messages".into());
                }
                verdict(signature.aggregate_verify(false, &signed, &tag, &refs(&keys), false))
            }

            pub fn answer(suite: &Suite, mut request: Request) -> Result<String, Refusal> {
                Ok(match request.word() {
                    "derive" => {
                        let (ikm, info) = (request.bytes(), request.bytes());
                        hex::encode(SecretKey::key_gen(&ikm, &info).unwrap().to_bytes())
                    }
                    "derive_with_salt" => {
                        let (ikm, salt, info) = (request.bytes(), request.bytes(), request.bytes());
                        let secret = SecretKey::key_gen_v5(&ikm, &salt, &info).unwrap();
                        hex::encode(secret.to_bytes())
                    }
                    "public_key" => hex::encode(secret(&mut request).sk_to_pk().compress()),
                    "sign" => {
                        let secret = secret(&mut request);
                        let key = secret.sk_to_pk().compress();
                        let signed = suite.signed_bytes(&key, &request.bytes());
                        let tag = suite.signing_tag(request.bytes());
                        hex::encode(secret.sign(&signed, &tag, &[]).compress())
                    }
                    "prove_possession" => {
                        let secret = secret(&mut request);
                        let key = secret.sk_to_pk().compress();
                        hex::encode(secret.sign(&key, &suite.tag("POP"), &[]).compress())
                    }
                    "verify_possession" => {
                        let (key, proof) = (key(&request.bytes())?, signature(&request.bytes())?);
                        let tag = suite.tag("POP");
                        verdict(proof.verify(false, &key.compress(), &tag, &[], &key, false))?
                    }
                    "aggregate" => {
                        let parts = request.list().into_iter().map(|bytes| signature(&bytes));
                        let parts = parts.collect::<Result<Vec<_>, _>>()?;
                        let sum = AggregateSignature::aggregate(&refs(&parts), false).unwrap();
                        hex::encode(sum.to_signature().compress())
                    }
                    "verify" => verify(suite, request)?,
                    other => panic!("unknown operation {other}"),
                })
            }
        }
    };
}

scheme!(min_sig, key: 96, signature: 48);
scheme!(min_pk, key: 48, signature: 96);

pub fn answer(mut request: Request) -> String {
    let suite = Suite::parse(request.word());
    let result = if suite.signs_in_g1() {
        min_sig::answer(&suite, request)
    } else {
        min_pk::answer(&suite, request)
    };
    result.unwrap_or_else(|refusal| refusal)
}
