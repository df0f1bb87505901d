// Timelock files between `pairgate` and drand's tlock-js, in both directions and with no network.
// Usage: node check.js PAIRGATE
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const { createHash, randomBytes } = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const { bls12_381: bls } = require("@noble/curves/bls12-381");
const tlock = require("tlock-js");
const { readAge } = require("tlock-js/age/age-reader-writer");
const { decodeArmor } = require("tlock-js/age/armor");
const { gtToHash } = require("tlock-js/crypto/ibe");
const { xor } = require("tlock-js/crypto/utils");

const CHUNK = 65536;
const TAG = 16;
const SIZES = [1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, 17 * CHUNK + 5];
const ROUND = 1000;

const pairgate = process.argv[2];
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "pairgate-tlock-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const say = console.log;
console.log = () => {}; // tlock-js prints every beacon

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const unhex = (text) => Buffer.from(text, "hex");
const bigEndian = (number, size) => unhex(number.toString(16).padStart(2 * size, "0"));
const sha256 = (...parts) => parts.reduce((h, p) => h.update(p), createHash("sha256")).digest();

// A chain is its /info, ROUND's signature, another round's, and our options that choose it.
const quicknet = {
  info: tlock.defaultChainInfo,
  signature:
    "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
  otherSignature: // round 123
    "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92",
  options: [],
};

function ownChain(schemeID, signatureGroup, keyGroup, tagGroup) {
  const secret = bls.G1.normPrivateKeyToScalar(bls.utils.randomPrivateKey());
  const key = keyGroup.ProjectivePoint.BASE.multiply(secret).toRawBytes();
  const [period, genesis, seed, beaconID] = [3, 1_600_000_000, randomBytes(32), "own"];
  const info = {
    public_key: hex(key),
    period,
    genesis_time: genesis,
    hash: hex(sha256(bigEndian(period, 4), bigEndian(genesis, 8), key, seed, beaconID)),
    groupHash: hex(seed),
    schemeID,
    metadata: { beaconID },
  };
  const file = path.join(folder, `${schemeID}.json`);
  fs.writeFileSync(file, JSON.stringify(info));
  const DST = `BLS_SIG_BLS12381${tagGroup}_XMD:SHA-256_SSWU_RO_NUL_`;
  const sign = (round) =>
    signatureGroup.hashToCurve(sha256(bigEndian(round, 8)), { DST }).multiply(secret).toHex();
  return { info, signature: sign(ROUND), otherSignature: sign(123), options: ["--chain", file] };
}

// Stands in for a relay. The true beacon is verified; a wrong one must get as far as decryption.
function clientOf(chain, signature = chain.signature) {
  return {
    options: { disableBeaconVerification: signature !== chain.signature },
    chain: () => ({ info: async () => chain.info }),
    get: async (round) => ({ round, signature, randomness: hex(sha256(unhex(signature))) }),
  };
}

function runTimelock(input, ...options) {
  const [from, to] = [path.join(folder, "in"), path.join(folder, "out")];
  fs.writeFileSync(from, input);
  fs.rmSync(to, { force: true });
  const run = spawnSync(pairgate, ["timelock", ...options, from, "--out", to], { timeout: 60_000 });
  assert.ifError(run.error);
  if (run.status === 0) return fs.readFileSync(to);
  assert(!fs.existsSync(to), "a failure left its output behind");
  throw new Error(`exit status ${run.status}: ${run.stderr}`);
}

const ours = {
  name: "pairgate",
  async lock(chain, message, armored) {
    const form = armored ? ["--armor"] : [];
    return runTimelock(message, "encrypt", `--round=${ROUND}`, "--yes", ...chain.options, ...form);
  },
  open: async (chain, file, signature = chain.signature) =>
    runTimelock(file, "decrypt", "--signature", signature),
  refusals: {
    signature: /exit status 1: .*signature is not that of round/,
    header: /exit status 1: .*in its header/,
    payload: /exit status 1: .*cut off/,
  },
};

const theirs = {
  name: "tlock-js",
  async lock(chain, message, armored) {
    const text = await tlock.timelockEncrypt(ROUND, message, clientOf(chain));
    return Buffer.from(armored ? text : decodeArmor(text), "latin1");
  },
  open: async (chain, file, signature) =>
    Buffer.from(await tlock.timelockDecrypt(file.toString("latin1"), clientOf(chain, signature))),
  refusals: { signature: /rP check failed/, header: /MAC did not/, payload: /during decryption/ },
};

async function exchange(writer, reader, chain, size, armored = false) {
  const message = randomBytes(size);
  const file = await writer.lock(chain, message, armored);
  const what = `${size} bytes, ${armored ? "armoured" : "binary"}, on ${chain.info.schemeID}`;
  assert.equal(file.toString("latin1", 0, 5), armored ? "-----" : "age-e", what);
  const opened = await reader.open(chain, file).catch((cause) => {
    throw new Error(`${reader.name} refused ${what}`, { cause });
  });
  assert(opened.equals(message), `${reader.name} misread ${what}`);
  return file;
}

// Whether H3 threw its first candidate away when this binary quicknet file was made.
function neededRetry(file) {
  const { body } = readAge(file.toString("latin1")).header.recipients[0];
  const [u, v, w] = [body.subarray(0, 96), body.subarray(96, 112), body.subarray(112)];
  const beacon = bls.G1.ProjectivePoint.fromHex(quicknet.signature);
  const sigma = xor(v, gtToHash(bls.pairing(beacon, bls.G2.ProjectivePoint.fromHex(hex(u))), 16));
  const fileKey = xor(w, sha256("IBE-H4", sigma).subarray(0, 16));
  const candidate = sha256(Buffer.from([1, 0]), sha256("IBE-H3", sigma, fileKey));
  candidate[0] >>= 1;
  const r = BigInt(`0x${hex(candidate)}`);
  if (r >= bls.fields.Fr.ORDER) return true;
  assert.equal(bls.G2.ProjectivePoint.BASE.multiply(r).toHex(), hex(u));
  return false;
}

async function checkRefusals(writer, reader, chain) {
  const file = await exchange(writer, reader, chain, 2 * CHUNK);
  const changed = (place, byte) => Buffer.from(file).fill(byte, place, place + 1);
  const refuses = (kind, bytes, signature) =>
    assert.rejects(reader.open(chain, bytes, signature), reader.refusals[kind]);
  const mac = file.indexOf("\n--- ") + 5;
  await refuses("signature", file, chain.otherSignature);
  await refuses("header", changed(mac, file[mac] === 0x41 ? 0x42 : 0x41));
  await refuses("payload", changed(file.length - 100, file.at(-100) ^ 1));
  await refuses("payload", file.subarray(0, -(CHUNK + TAG)));
}

async function checkDirection(writer, reader, ownChains) {
  for (const size of SIZES) {
    for (const armored of [false, true]) await exchange(writer, reader, quicknet, size, armored);
  }
  // Armour whose last line is full.
  const { length } = await writer.lock(quicknet, randomBytes(1), false);
  await exchange(writer, reader, quicknet, 49 - (length % 48), true);

  for (const chain of ownChains) await exchange(writer, reader, chain, CHUNK + 1, true);
  for (const chain of [quicknet, ...ownChains]) await checkRefusals(writer, reader, chain);

  // 9.4% of files need the retry, so 300 without one is a chance of 1 in 10^12.
  let count = 1;
  for (; !neededRetry(await exchange(writer, reader, quicknet, 1)); ++count)
    assert(count < 300, "no file needed H3's retry");
  say(`${reader.name} opens ${writer.name}'s files, and no spoiled one (H3 retry at ${count})`);
}

async function main() {
  const ownChains = [
    ownChain("bls-unchained-g1-rfc9380", bls.G1, bls.G2, "G1"),
    ownChain("bls-unchained-on-g1", bls.G1, bls.G2, "G2"),
    ownChain("pedersen-bls-unchained", bls.G2, bls.G1, "G2"),
  ];
  await checkDirection(ours, theirs, ownChains);
  await checkDirection(theirs, ours, ownChains);

  // For an empty plaintext age requires one empty chunk. tlock-js reads that, but writes none,
  // and such a file cannot be told from any other that is cut off after its nonce.
  await exchange(ours, theirs, quicknet, 0);
  const chunkless = await theirs.lock(quicknet, Buffer.alloc(0), false);
  await assert.rejects(ours.open(quicknet, chunkless), ours.refusals.payload);
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
