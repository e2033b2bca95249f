import type { Place, Tree } from "../../model/index.js";
import { filesMatching } from "../../tree/search.js";
import { ENCODED_KEY } from "../masking/credentials.js";
import { isUsablePgpKey } from "./openpgp.js";

export interface PrivateKey {
  readonly type: "age" | "PGP";
  readonly place: Place;
  /** It is inside base64, as in a Secret's `data`. */
  readonly encoded: boolean;
}

interface KeyMatch extends Omit<PrivateKey, "place"> {
  readonly offset: number;
}

const AGE_KEY = /(AGE-SECRET-KEY-(?:PQ-)?)1([0-9A-Z]{58})/g;
const PGP_KEY = /-----BEGIN (PGP PRIVATE KEY BLOCK)-----((?:(?!-----)[\s\S])*)-----END \1/g;
/** Base64 may be wrapped over lines. */
const BASE64 = /[\w+/]{40,}(?:\s+[\w+/]{4,}(?![\w+/]*[:.-]))*/g;
const ANY_MARK = new RegExp(`AGE-SECRET-KEY-|PGP PRIVATE KEY|${ENCODED_KEY.source}`);

/** The age and PGP private keys that anyone who can read the repository could use. */
export function privateKeysIn(tree: Tree): PrivateKey[] {
  return filesMatching(tree, ANY_MARK).flatMap((file) => {
    const text = tree.read(file);
    let [line, lineStart] = [1, 0];
    return [...plainKeys(text), ...encodedKeys(text)]
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, ...key }) => {
        for (let end = text.indexOf("\n", lineStart); end >= 0 && end < offset; end = text.indexOf("\n", lineStart)) {
          [line, lineStart] = [line + 1, end + 1];
        }
        return { ...key, place: { file, line, column: offset - lineStart + 1 } };
      });
  });
}

function* plainKeys(text: string): Iterable<KeyMatch> {
  for (const { 1: prefix = "", 2: data = "", index } of text.matchAll(AGE_KEY)) {
    if (hasBech32Checksum(prefix, data)) yield { type: "age", encoded: false, offset: index };
  }
  for (const { 2: armour = "", index } of text.matchAll(PGP_KEY)) {
    if (isUsablePgpKey(armour)) yield { type: "PGP", encoded: false, offset: index };
  }
}

function* encodedKeys(text: string): Iterable<KeyMatch> {
  for (const { 0: encoded, index } of text.matchAll(BASE64)) {
    const [key] = plainKeys(Buffer.from(encoded, "base64").toString());
    if (key) yield { type: key.type, encoded: true, offset: index };
  }
}

const BECH32 = "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L";
const GENERATORS = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];

/** BIP 173. A placeholder or a mangled example fails it. */
function hasBech32Checksum(prefix: string, data: string): boolean {
  const codes = [...Buffer.from(prefix.toLowerCase())];
  const digits = [...data].map((character) => BECH32.indexOf(character));
  const values = [...codes.map((code) => code >> 5), 0, ...codes.map((code) => code & 31), ...digits];
  const step = (sum: number, value: number): number =>
    GENERATORS.reduce(
      (next, term, bit) => ((sum >> (25 + bit)) & 1 ? next ^ term : next),
      ((sum & 0x1ffffff) << 5) ^ value,
    );
  return !digits.includes(-1) && values.reduce(step, 1) === 1;
}
