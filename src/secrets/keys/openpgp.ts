/** Whether the text between a private key's armour lines is a key, and one that needs no passphrase. */
export function isUsablePgpKey(armour: string): boolean {
  const packets = packetsOf(armour);
  return packets !== undefined && !isPassphraseProtected(packets);
}

/** The bytes between the armour lines, which may be indented, commented out or in a JSON string. Undefined for a placeholder. */
function packetsOf(armour: string): Buffer | undefined {
  const body = armour
    .split(/\n|(?:\\r)?\\n/)
    .map((line) => line.replace(/^[\s#>]*/, "").trim())
    .filter((line) => !/^[\w-]+: |^=/.test(line))
    .join("");
  return /^[A-Za-z0-9+/]{80,}=*$/.test(body) && new Set(body).size > 16 ? Buffer.from(body, "base64") : undefined;
}

/** The numbers in the public part of a key, by algorithm (RFC 9580, 5.5.5): RSA, Elgamal and DSA, then the curves. */
const PUBLIC_NUMBERS: Readonly<Record<number, number>> = { 1: 2, 2: 2, 3: 2, 16: 3, 17: 4, 18: 1, 19: 1, 22: 1 };
const CURVES = [18, 19, 22];
const ECDH = 18;

/** True only if every secret key packet is seen to be protected. */
function isPassphraseProtected(bytes: Buffer): boolean {
  const keys = secretKeyPackets(bytes);
  return keys.length > 0 && keys.every((key) => [253, 254, 255].includes(key[protectionOffset(key)] ?? 0));
}

function protectionOffset(key: Buffer): number {
  const number = (offset: number, size: number): number => numberAt(key, offset, size);
  if (key[0] !== 4) return 10 + number(6, 4);
  const algorithm = number(5, 1);
  let offset = CURVES.includes(algorithm) ? 7 + number(6, 1) : 6;
  for (let left = PUBLIC_NUMBERS[algorithm] ?? 0; left > 0; left--) offset += 2 + Math.ceil(number(offset, 2) / 8);
  return algorithm === ECDH ? offset + 1 + number(offset, 1) : offset;
}

/** The bodies of the packets with tag 5 or 7, under either form of header (RFC 9580, 4.2). */
function secretKeyPackets(bytes: Buffer): Buffer[] {
  const keys: Buffer[] = [];
  for (let offset = 0; offset < bytes.length; ) {
    const header = numberAt(bytes, offset, 1);
    const legacy = (header & 0x40) === 0;
    const [size, length] = legacy ? legacyLength(bytes, offset + 1, header) : packetLength(bytes, offset + 1);
    const start = offset + 1 + size;
    offset = start + length;
    const tag = legacy ? (header >> 2) & 0x0f : header & 0x3f;
    if (tag === 5 || tag === 7) keys.push(bytes.subarray(start, offset));
  }
  return keys;
}

function legacyLength(bytes: Buffer, offset: number, header: number): [size: number, length: number] {
  const size = 1 << (header & 3);
  return [size, numberAt(bytes, offset, size)];
}

function packetLength(bytes: Buffer, offset: number): [size: number, length: number] {
  const first = numberAt(bytes, offset, 1);
  if (first < 192) return [1, first];
  return first < 224 ? [2, numberAt(bytes, offset, 2) - (192 << 8) + 192] : [5, numberAt(bytes, offset + 1, 4)];
}

function numberAt(bytes: Buffer, offset: number, size: number): number {
  return bytes.subarray(offset, offset + size).reduce((number, byte) => number * 256 + byte, 0);
}
