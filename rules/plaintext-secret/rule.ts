import {
  type AppliedObject,
  defineRule,
  exposureOf,
  type Field,
  groupBy,
  listed,
  type Report,
  readValues,
  secretFields,
  sopsFiles,
  type Tree,
  type ValuesDocument,
} from "../../src/api/index.js";
import { type ExposureCause, exposedIn, isMoreThanSetting, isNamedEncrypted } from "./files.js";
import { literalPasswords } from "./helm-values.js";
import { missedByScope } from "./narrow-scope.js";

const ROTATE = "If it has been pushed, change the secret too: history keeps it.";

const CAUSES: Readonly<Record<ExposureCause, { readonly why: string; readonly remedy: string }>> = {
  "never-encrypted": {
    why: "The file looks encrypted, but sops has not been run on this document.",
    remedy: "Run `sops encrypt -i` on the file.",
  },
  "added-by-hand": {
    why: "sops expects ciphertext there, so decrypting the file fails too.",
    remedy: "Take the value out, and add it again with `sops edit` or `sops set`.",
  },
  "out-of-scope": {
    why: "The file has been through sops, but its encryption scope leaves that out.",
    remedy: "Widen the scope in .sops.yaml, then decrypt the file and encrypt it again: editing keeps the old scope.",
  },
};

export default defineRule({
  id: "plaintext-secret",
  severity: "error",
  summary: "A secret value can be read in the repository.",
  *check({ graph }) {
    const { tree, objects } = graph;
    const promised = new Set([...sopsFiles(tree), ...tree.files.filter(isNamedEncrypted)]);
    for (const file of promised) {
      const documents = readValues(tree, file);
      for (const document of documents) {
        const { cause, fields } = exposedIn(document, documents);
        const { why, remedy } = CAUSES[cause];
        const scope = cause === "out-of-scope" ? document.sops?.scope.option : undefined;
        for (const report of reportOn(fields, file, why, remedy)) {
          const related = [...(report.related ?? []), ...(scope ? [{ at: scope.place, label: "the scope" }] : [])];
          yield { ...report, related };
        }
        if (fields.length === 0) yield* reportMissed(tree, document);
      }
    }
    for (const object of objects.filter(({ id }) => id.kind === "Secret")) {
      const fields = deployedSecrets(tree, object).filter(({ place }) => !promised.has(place.file));
      for (const [file, inFile] of groupBy(fields, ({ place }) => place.file)) {
        const why = "It goes into a Secret, but anyone who can read the repository can read it.";
        const remedy = "Encrypt it with sops, or have an operator such as External Secrets supply it.";
        for (const report of reportOn(inFile, file, why, remedy)) yield { ...report, severity: "warning" };
      }
    }
    const passwords = literalPasswords(graph).filter(({ place }) => !promised.has(place.file));
    for (const [file, inFile] of groupBy(passwords, ({ place }) => place.file)) {
      const why = "It is among a chart's values, where git, the controller's UI and its logs show it.";
      const remedy = "Have the chart read it from a Secret, or move it to values that are encrypted.";
      for (const report of reportOn(inFile, file, why, remedy)) yield { ...report, severity: "warning" };
    }
  },
});

function* reportMissed(tree: Tree, document: ValuesDocument): Iterable<Report> {
  const missed = missedByScope(tree, document);
  const why = "A creation rule for the file covers that, but the file was encrypted with a narrower scope.";
  const remedy =
    "sops uses only the first rule that matches. Widen that one, then decrypt the file and encrypt it again.";
  const rules = missed
    .slice(0, 1)
    .map(({ rule }) => ({ at: rule.scope.option?.place ?? rule.place, label: "meant to cover it" }));
  for (const report of reportOn(
    missed.map(({ field }) => field),
    document.place.file,
    why,
    remedy,
  ))
    yield { ...report, severity: "warning", related: [...(report.related ?? []), ...rules] };
}

function* reportOn(fields: readonly Field[], file: string, why: string, remedy: string): Iterable<Report> {
  const first = fields.find((field) => exposureOf(field) === "credential") ?? fields[0];
  if (!first) return;
  const others = fields.filter((field) => field !== first);
  yield {
    message: `${file} has ${listed([first, ...others].map(keyOf))} in plain text. ${why}`,
    remedy: `${remedy} ${ROTATE}`,
    at: first.place,
    label: first.path[0] === "data" ? "base64 is not encryption" : "readable",
    group: why,
    name: keyOf(first),
    related: others.map(({ place }) => ({ at: place, label: "readable too" })),
    subjects: [first, ...others].map(({ path }) => `${file} ${path.join(".")}`),
    cause: `unencrypted ${file}`,
  };
}

/** A key that no Secret would accept may be a value that lost its way, as in `{password:hunter2}`. */
function keyOf({ path }: Field): string {
  const key = String(path.findLast((part) => typeof part === "string"));
  return /^[\w.-]{1,63}$/.test(key) ? key : "a value";
}

function deployedSecrets(tree: Tree, object: AppliedObject): Field[] {
  // What a chart or KSOPS renders is not what the repository holds.
  if (object.origin.generator === "helm" || object.origin.generator === "ksops") return [];
  const fields = secretFields(object);
  // An encrypted dotenv file, whose values are judged in the file.
  if (object.manifest.sops || fields.some(({ path }) => path[1] === "sops_mac")) return [];
  return fields.filter((field) => isMoreThanSetting(field) && !isSubstituted(tree, field));
}

/** Whether the source has only a reference where the rendered Secret has a value. */
function isSubstituted(tree: Tree, { place: { file, document = 0, path } }: Field): boolean {
  const written = readValues(tree, file)
    .find(({ place }) => place.document === document)
    ?.fields.find((field) => field.path.every((key, index) => key === path?.[index]));
  return written !== undefined && exposureOf(written) === "none";
}
