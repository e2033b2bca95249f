import type { Rule } from "../../src/api/index.js";
import decryptedFileCommitted from "../decrypted-file-committed/rule.js";
import plaintextSecret from "../plaintext-secret/rule.js";
import privateKeyCommitted from "../private-key-committed/rule.js";
import sopsNotDecrypted from "../sops-not-decrypted/rule.js";
import sopsRecipientDrift from "../sops-recipient-drift/rule.js";
import unusedSuppression from "../unused-suppression/rule.js";

export const SECRETS_RULES: readonly Rule[] = [
  sopsNotDecrypted,
  privateKeyCommitted,
  decryptedFileCommitted,
  plaintextSecret,
  sopsRecipientDrift,
  unusedSuppression,
];
