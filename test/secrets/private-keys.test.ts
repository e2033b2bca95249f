import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { privateKeysIn } from "../../src/secrets/index.js";
import { memoryTree } from "../../src/tree/memory.js";
import { freshAgeKey } from "../support/keys.js";

const found = (text, file = "a.txt") =>
  privateKeysIn(memoryTree({ [file]: text })).map(
    ({ type, encoded, place }) => `${type} ${place.line}${encoded ? " base64" : ""}`,
  );

const LABEL = ["PGP", "PRIVATE", "KEY", "BLOCK"].join(" ");
const armour = (body) => `-----BEGIN ${LABEL}-----\nComment: test\n\n${body}\n=abcd\n-----END ${LABEL}-----\n`;
const wrapped = (bytes) => Buffer.from(bytes).toString("base64").replace(/.{64}/g, "$&\n");

/** A version 4 RSA secret key packet over random numbers. 254 says that a passphrase protects it. */
function pgpKey(protection: number) {
  const body = [4, 0, 0, 0, 0, 1, 4, 0, ...randomBytes(128), 0, 17, 1, 0, 1, protection, ...randomBytes(200)];
  return armour(wrapped([0x95, body.length >> 8, body.length & 255, ...body]));
}

describe("privateKeysIn", () => {
  it("finds age keys of both kinds, on their lines", () => {
    expect(found(`# created today\r\n${freshAgeKey()}\r\nKEY="${freshAgeKey("AGE-SECRET-KEY-PQ-")}"`)).toEqual([
      "age 2",
      "age 3",
    ]);
  });

  it("passes over a key whose checksum fails", () => {
    const key = freshAgeKey();
    expect(found(key.slice(0, -1) + (key.endsWith("Q") ? "P" : "Q"))).toEqual([]);
  });

  it.each(["", "#\n", "\n", `${"#".repeat(40)}\n`])("finds a key in base64 after %j, wrapped or not", (lead) => {
    const key = `${lead}${freshAgeKey()}\n`;
    expect(found(`data:\n  age.agekey: ${btoa(key)}\ntype: Opaque`)).toEqual(["age 2 base64"]);
    expect(found(`data:\n  age.agekey: |\n${wrapped(key).replace(/^/gm, "    ")}\nkind: Secret`)).toEqual([
      "age 3 base64",
    ]);
    expect(found(`sops.asc: ${btoa(lead + pgpKey(0))}`)).toEqual(["PGP 1 base64"]);
  });

  it("finds a PGP key that is bare, indented or in a JSON string", () => {
    const key = pgpKey(0);
    for (const text of [key, key.replace(/^/gm, "    "), JSON.stringify({ key })])
      expect(found(text)).toEqual(["PGP 1"]);
  });

  it("passes over a PGP key with a passphrase, and over placeholders", () => {
    for (const text of [pgpKey(254), armour("..."), armour("X".repeat(200)), `grep -- "-----BEGIN ${LABEL}-----"`]) {
      expect(found(text)).toEqual([]);
    }
  });

  it("reads no image and no huge file", () => {
    expect(found(freshAgeKey(), "a.png")).toEqual([]);
    expect(found(freshAgeKey() + " ".repeat(9_000_000))).toEqual([]);
  });

  it("survives any packets", () => {
    const packets = fc.uint8Array({ minLength: 100, maxLength: 300 });
    fc.assert(
      fc.property(packets, (bytes) => found(armour(wrapped(bytes))).length <= 1),
      { seed: 1, numRuns: 300 },
    );
  });
});
