/** Shaped like a value that sops encrypted. Nothing decrypts it. */
export const ENC = "ENC[AES256_GCM,data:bm90aGluZw==,iv:bm90aGluZw==,tag:bm90aGluZw==,type:str]";

/** A `sops` block for the end of a YAML document. */
export function sopsBlock(...settings: string[]) {
  return ["sops:", ...[`mac: ${ENC}`, "version: 3.10.2", ...settings].map((line) => `  ${line}`), ""].join("\n");
}

export function secretWith(body: string, name = "db") {
  return `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}, namespace: shop}\n${body}\n`;
}

export function encryptedSecret(entries = `password: ${ENC}`, scope = "encrypted_regex: ^(data|stringData)$") {
  return secretWith(`stringData:\n  ${entries.replaceAll("\n", "\n  ")}`) + sopsBlock(scope);
}
