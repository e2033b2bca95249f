import { randomBytes } from "node:crypto";

const ALPHABET = "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L";
const GENERATORS = [0x3b6a57b2n, 0x26508e6dn, 0x1ea119fan, 0x3d4233ddn, 0x2a1462b3n];

/** A new age identity: 32 random bytes in Bech32. */
export function freshAgeKey(prefix = "AGE-SECRET-KEY-") {
  const digitsOf = (number: bigint, length: number) =>
    Array.from({ length }, (_, index) => (number >> BigInt(5 * (length - 1 - index))) & 31n);
  const data = digitsOf(BigInt(`0x${randomBytes(32).toString("hex")}`) << 4n, 52);
  const codes = [...Buffer.from(prefix.toLowerCase())].map(BigInt);
  let sum = 1n;
  for (const digit of [...codes.map((c) => c >> 5n), 0n, ...codes.map((c) => c & 31n), ...data, ...digitsOf(0n, 6)]) {
    const top = sum >> 25n;
    sum = ((sum & 0x1ffffffn) << 5n) ^ digit;
    for (const [bit, term] of GENERATORS.entries()) if ((top >> BigInt(bit)) & 1n) sum ^= term;
  }
  return `${prefix}1${[...data, ...digitsOf(sum ^ 1n, 6)].map((digit) => ALPHABET[Number(digit)]).join("")}`;
}

/** No key is ever committed, so fixtures and pages hold a marker where one belongs. */
export function withFreshKeys(text: string) {
  return text.replaceAll("<AGE-SECRET-KEY>", () => freshAgeKey());
}
