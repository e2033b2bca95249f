import { compareText, groupBy, isList, listAt, type Mapping, stringAt, type Value, valueAt } from "../../util/index.js";
import type { Field } from "./fields.js";

/** Public identifiers of master keys, sorted. One key of each group is needed to decrypt. */
export type KeyGroups = readonly (readonly string[])[];

type RecipientOf = (key: Value) => string;

const field = (key: Value, name: string): string => String(valueAt(key, name) ?? "").trim();
/** An SSH recipient ends in a comment, which is no part of the key. */
const age = (recipient: string): string => recipient.split(/\s+/, 2).join(" ");
const pgp = (fingerprint: string): string => fingerprint.replaceAll(/\s|^0x|!$/g, "").toUpperCase();
const kms = (arn: string): string => arn.replaceAll(" ", "").replace(/\+arn:.*/, "");
/** A rule may leave the version out, and sops then records the latest. */
const azure = (url: string): string => url.replace(/\/+keys\/([^/]+).*/, "/keys/$1");

/** How each kind of key is identified in a file's metadata. */
const RECORDED = new Map<string, RecipientOf>([
  ["age", (key) => age(field(key, "recipient"))],
  ["pgp", (key) => pgp(field(key, "fp"))],
  ["kms", (key) => kms(field(key, "arn"))],
  ["gcp_kms", (key) => field(key, "resource_id")],
  ["hckms", (key) => field(key, "key_id")],
  ["azure_kv", (key) => azure(`${field(key, "vault_url")}/keys/${field(key, "name")}`)],
  [
    "hc_vault",
    (key) => `${field(key, "vault_address")}/v1/${field(key, "engine_path")}/keys/${field(key, "key_name")}`,
  ],
]);

export function recipientsOf(metadata: readonly Field[]): KeyGroups {
  // A key's own fields lie at `age[0].recipient`, or at `key_groups[1].age[0].recipient`.
  const keyFields = metadata.filter(({ path }) => path.length === (path[0] === "key_groups" ? 5 : 3));
  const groups = groupBy(keyFields, ({ path }) => path.slice(0, -3).join());
  return normalised(
    [...groups.values()].map((group) =>
      [...groupBy(group, ({ path }) => path.slice(0, -1).join()).values()].map((fields) => {
        const key: Mapping = Object.fromEntries(fields.map(({ path, value }) => [path.at(-1), value]));
        return RECORDED.get(String(fields[0].path.at(-3)))?.(key) ?? "";
      }),
    ),
  );
}

/** The keys that a creation rule names. Its `key_groups` override its other fields. */
export function recipientsOfRule(rule: Value): KeyGroups {
  const groups = listAt(rule, "key_groups");
  if (groups.length > 0) return normalised(groups.map(keysOfGroup));
  return normalised([
    [
      ...names(rule, "age").map(age),
      ...names(rule, "pgp").map(pgp),
      ...names(rule, "kms").map(kms),
      ...names(rule, "gcp_kms"),
      ...names(rule, "hckms"),
      ...names(rule, "azure_keyvault").map(azure),
      ...names(rule, "hc_vault_transit_uri"),
    ],
  ]);
}

function keysOfGroup(group: Value): string[] {
  return [
    ...listAt(group, "merge").flatMap(keysOfGroup),
    ...names(group, "age").map(age),
    ...names(group, "pgp").map(pgp),
    ...names(group, "hc_vault"),
    ...listAt(group, "kms").map((key) => kms(field(key, "arn"))),
    ...listAt(group, "gcp_kms").map((key) => field(key, "resource_id")),
    ...listAt(group, "hckms").map((key) => field(key, "key_id")),
    ...listAt(group, "azure_keyvault").map((key) => azure(`${field(key, "vaultUrl")}/keys/${field(key, "key")}`)),
  ];
}

/** A field that holds a list, a comma-separated string, or a list of those. */
function names(owner: Value, name: string): string[] {
  const value = valueAt(owner, name) ?? [];
  return (isList(value) ? value : [value]).flatMap((item) =>
    (stringAt(item) ?? "").split(",").map((key) => key.trim()),
  );
}

function normalised(groups: KeyGroups): KeyGroups {
  return groups
    .map((group) => [...new Set(group)].filter(Boolean).sort(compareText))
    .filter((group) => group.length > 0)
    .sort((a, b) => compareText(a.join(), b.join()));
}
