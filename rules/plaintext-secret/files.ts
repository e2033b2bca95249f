import {
  exposureOf,
  type Field,
  isCiphertext,
  kindOf,
  resourcesIn,
  secretFields,
  type ValuesDocument,
} from "../../src/api/index.js";

/** Why values that were meant to be encrypted are not. */
export type ExposureCause = "never-encrypted" | "added-by-hand" | "out-of-scope";

export interface Exposed {
  readonly cause: ExposureCause;
  readonly fields: readonly Field[];
}

/** `.sops.yaml` itself is the config, and `db.sops.yaml.tmpl` or `db.sops.example.yaml` is to be filled in first. */
export function isNamedEncrypted(file: string): boolean {
  const suffixes = /(?:[^/]\.(?:sops|enc)|\.(?:sops|enc)(?=\.env$))(\.[^/]+)$/.exec(file)?.[1] ?? "";
  return /\.(?:ya?ml|json|env|ini)$/.test(suffixes) && !/example|sample|template|tmpl|dist/.test(suffixes);
}

/** The readable values of one document in a file that has SOPS metadata, or a name that promises it. */
export function exposedIn(document: ValuesDocument, file: readonly ValuesDocument[]): Exposed {
  const { content, place, sops } = document;
  const isManifest = content !== undefined && kindOf(content) !== "";
  const fields = document.fields.filter(
    ({ path }) => !(isManifest && /^(?:apiVersion|kind|metadata)$/.test(String(path[0]))),
  );
  const entries = resourcesIn([content ?? null], place.file)
    .flatMap((resource) => secretFields(resource))
    .map((field) => ({ ...field, place: { ...field.place, document: place.document } }));
  if (!sops) return { cause: "never-encrypted", fields: isManifest ? neverEncrypted(entries) : plainValues(document) };

  const inScope = readable(entries.length > 0 ? entries : fields).filter(({ path }) => sops.scope.covers(path));
  if (inScope.length > 0) return { cause: "added-by-hand", fields: inScope };
  const encrypts = (some: readonly Field[]): boolean => some.some(({ value }) => isCiphertext(value));
  if (entries.length > 0) {
    const forgotten = readable(entries).filter((entry) => {
      // Where its neighbours are encrypted, the scope picks keys on purpose.
      if (!encrypts(entries.filter(({ path }) => path[0] === entry.path[0]))) return true;
      return !sops.scope.exempts && exposureOf(entry) === "credential";
    });
    return { cause: "out-of-scope", fields: forgotten };
  }
  if (file.some((other) => encrypts(other.fields))) return { cause: "out-of-scope", fields: [] };
  return { cause: "out-of-scope", fields: isManifest ? credentials(fields) : readable(fields) };
}

/** Beside a reference that is still to be filled in, a setting such as a user's name gives nothing away. */
function neverEncrypted(entries: readonly Field[]): Field[] {
  const isTemplate = entries.some(({ value }) => /\$\{|\{\{/.test(String(value)));
  return isTemplate ? entries.filter(isMoreThanSetting) : readable(entries);
}

/** A config, a workflow, a task file or a playbook may merely be named after sops. */
const TOOL_KEYS = ["creation_rules", "jobs", "tasks", "stages"];

/** Other tools use `.enc.` too, and leave their ciphertext under a key that says so. */
function plainValues({ fields, content }: ValuesDocument): Field[] {
  if (TOOL_KEYS.some((key) => content?.[key] !== undefined)) return [];
  const unsealed = fields.filter(({ path }) => !/encrypted|sealed|cipher/i.test(path.join()));
  return unsealed.filter((field) => {
    const exposure = exposureOf(field);
    const mayBeSecret = exposure === "opaque" && !/^\.{0,2}\/[\w./-]+$/.test(String(field.value));
    return exposure === "credential" || (mayBeSecret && field.place.file.includes(".sops."));
  });
}

export function isMoreThanSetting(field: Field): boolean {
  return /opaque|credential/.test(exposureOf(field));
}

function readable(fields: readonly Field[]): Field[] {
  return fields.filter((field) => exposureOf(field) !== "none");
}

function credentials(fields: readonly Field[]): Field[] {
  return fields.filter((field) => exposureOf(field) === "credential");
}
