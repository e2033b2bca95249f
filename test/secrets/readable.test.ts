import { expect, it } from "vitest";
import { exposureOf } from "../../src/secrets/index.js";
import { ENC } from "../support/sops.js";

it.each([
  ["password", "", "none"],
  ["password", null, "none"],
  ["password", ENC, "none"],
  ["password", "ChangeMe", "none"],
  ["password", "<your password>", "none"],
  ["password", "${DB_PASSWORD:=}", "none"],
  ["password", "$DB_PASSWORD", "none"],
  ["password", "{{ .password }}", "none"],
  ["password", "ref+vault://kv/db#/password", "none"],
  ["password", "<path:kv/data/db#password>", "none"],
  ["password", "op://fleet/db/password", "none"],
  ["url", "postgres://app:${PASSWORD}@db/shop", "none"],
  ["ca.crt", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----", "none"],
  ["known_hosts", "git.example.com ssh-ed25519 AAAAC3Nz\n", "none"],
  ["url", "https://git.example.com/fleet.git", "setting"],
  ["password", "REPLACE_ME", "none"],
  ["CLIENT_SECRET", "SECRET", "none"],
  ["CLIENT_SECRET", "TULIP", "credential"],
  ["token", "your-token-here", "none"],
  ["SYNC_PERIOD", "12h", "setting"],
  ["DB_USER", "shop", "setting"],
  ["clientID", "grafana", "setting"],
  ["enableOCI", "true", "setting"],
  ["config.yaml", "level: debug\npassword: changeme\n", "setting"],
  ["config", '{"tlsClientConfig": {"insecure": false}}', "setting"],
  ["value", "tulip-garden", "opaque"],
  ["url", "https://chat.example.com/hooks/a1b2c3d4e5f6g7h8i9j0k1", "opaque"],
  ["password", "tulip-garden", "credential"],
  ["password", "pa$$word", "credential"],
  ["DB_PASS", 1234, "credential"],
  ["url", "postgres://app:tulip@db/shop", "credential"],
  ["config.yaml", "host: ${HOST}\npassword: tulip\n", "credential"],
  [".dockerconfigjson", '{"auths":{"r.example.com":{"auth":"dHVsaXA="}}}', "credential"],
])("%s: %j exposes: %s", (key, value, exposure) => {
  expect(exposureOf({ path: [key], value })).toBe(exposure);
});
