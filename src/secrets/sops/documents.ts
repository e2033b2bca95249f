import type { Place, Tree } from "../../model/index.js";
import { filesMatching } from "../../tree/search.js";
import { type Mapping, remember } from "../../util/index.js";
import { type Field, readFields, settingOf } from "./fields.js";
import { type KeyGroups, recipientsOf } from "./recipients.js";
import { type EncryptionScope, scopeOf } from "./scope.js";

/** A YAML or JSON document, or a whole dotenv or INI file, as sops sees it. */
export interface ValuesDocument {
  readonly place: Place;
  /** The parsed document, for YAML and JSON. */
  readonly content?: Mapping;
  /** Every scalar outside the SOPS metadata. */
  readonly fields: readonly Field[];
  readonly sops?: SopsMetadata;
}

export interface SopsMetadata {
  /** Its first line. */
  readonly place: Place;
  readonly scope: EncryptionScope;
  readonly recipients: KeyGroups;
}

const documents = (): Map<string, ValuesDocument[]> => new Map();

/** A file's values. Empty if it cannot be read, or is in none of sops's formats. */
export function readValues(tree: Tree, file: string): readonly ValuesDocument[] {
  if (tree.kind(file) !== "file") return [];
  return remember(tree.memo.table(documents), `${tree.id(file)} ${file}`, () =>
    readFields(tree, file).map(({ metadata, ...document }) => {
      const [first] = metadata;
      if (!first || !settingOf(metadata, "mac")) return document;
      const place = document.content ? { ...document.place, path: ["sops"] } : first.place;
      return {
        ...document,
        sops: { place, scope: scopeOf(metadata, tree.memo), recipients: recipientsOf(metadata) },
      };
    }),
  );
}

const CIPHERTEXT = /ENC\[AES256_GCM,/;

/** The files that carry SOPS metadata. */
export function sopsFiles(tree: Tree): string[] {
  return filesMatching(tree, CIPHERTEXT).filter((file) => readValues(tree, file).some(({ sops }) => sops));
}
