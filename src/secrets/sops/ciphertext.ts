import type { Tree } from "../../model/index.js";
import { textOf } from "../../tree/text.js";
import { isMapping, type Value, valueAt } from "../../util/index.js";

/** How every value that sops encrypts begins. */
export const CIPHERTEXT_MARK = "ENC[AES256_GCM,";

const CIPHERTEXT = /^ENC\[AES256_GCM,data:[^,]*,iv:[^,]*,tag:[^,]*,type:\w+\]/;

/** The MAC as each store writes it: `mac: `, `"mac": "`, `sops_mac=` and INI's `mac = `. */
const MAC = /(?:\b|_)mac["']?\s*[:=]\s*(?:[>|]-?\s+)?["']?ENC\[AES256_GCM,/;

/** Whether a value is one that sops encrypted. */
export function isCiphertext(value: Value | undefined): boolean {
  return typeof value === "string" && CIPHERTEXT.test(value);
}

/** Whether a document carries SOPS metadata. That alone does not prove that any value is encrypted. */
export function hasSopsMetadata(document: Value | undefined): boolean {
  return isMapping(document) && Boolean(valueAt(document, "sops", "mac"));
}

/** Whether a text is a SOPS file, in any format. Like Flux and helm-secrets, it looks for the MAC and parses nothing. */
export function isSopsText(text: string): boolean {
  return text.includes(CIPHERTEXT_MARK) && MAC.test(text);
}

/** As `isSopsText`. False for a file that cannot be read. */
export function isSopsFile(tree: Tree, file: string): boolean {
  return isSopsText(textOf(tree, file));
}
