import type { KeyPath, Memo } from "../../util/index.js";
import { type Field, settingOf } from "./fields.js";
import { searchFor } from "./search.js";

/** Which values sops encrypts. A file's comes from its own metadata, whatever `.sops.yaml` says now. */
export interface EncryptionScope {
  /** The option that sets it, if one does. */
  readonly option?: Field;
  /** Whether the option names what stays readable, rather than what is encrypted. */
  readonly exempts: boolean;
  /** The answer is undefined where comments set the scope. */
  covers(path: KeyPath): boolean | undefined;
}

const OPTIONS = [
  "encrypted_comment_regex",
  "unencrypted_comment_regex",
  "encrypted_regex",
  "unencrypted_regex",
  "encrypted_suffix",
  "unencrypted_suffix",
];

/** See `shouldBeEncrypted` in sops: each key on the path is tested alone, and one hit suffices. */
export function scopeOf(metadata: readonly Field[], memo: Memo): EncryptionScope {
  const option = OPTIONS.map((name) => settingOf(metadata, name)).find(Boolean);
  const name = String(option?.path[0] ?? "unencrypted_suffix");
  const setting = String(option?.value ?? "_unencrypted");
  const exempts = name.startsWith("un");
  if (name.includes("comment")) return { option, exempts, covers: () => undefined };
  // A pattern that does not compile matches nothing, and sops does not complain.
  const search = name.endsWith("regex") ? searchFor(setting, memo) : undefined;
  const matches = (key: string): boolean =>
    name.endsWith("suffix") ? key.endsWith(setting) : (search?.(key) ?? false);
  return { option, exempts, covers: (path) => path.some((key) => typeof key === "string" && matches(key)) !== exempts };
}
