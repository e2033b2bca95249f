import {
  baseName,
  defineRule,
  exposureOf,
  isSopsFile,
  parentOf,
  readValues,
  type Tree,
  textOf,
} from "../../src/api/index.js";

interface DecryptedFile {
  readonly maker: string;
  readonly ignore: string;
}

export default defineRule({
  id: "decrypted-file-committed",
  severity: "error",
  summary: "A decrypted copy of a secrets file is in the repository.",
  *check({ graph: { tree } }) {
    for (const file of tree.files) {
      const leftover = leftoverAt(tree, file);
      if (!leftover || !isDecrypted(tree, file)) continue;
      yield {
        message: `${file} is a decrypted copy, as ${leftover.maker} leaves behind. Anyone who can read the repository can read its secrets.`,
        remedy: `Delete it, and add \`${leftover.ignore}\` to .gitignore. If it has been pushed, change the secrets in it: history keeps them.`,
        at: { file },
        label: "not encrypted",
        subjects: [file],
        cause: `unencrypted ${file}`,
      };
    }
  },
});

const VALUES = /\.(?:ya?ml|json|env|ini|toml|properties|conf|tfvars|key|pem)(?:\.|$)/;

function leftoverAt(tree: Tree, file: string): DecryptedFile | undefined {
  if (!/dec|secret\d|helmfile-/.test(file)) return undefined;
  const name = baseName(file);
  const directory = file.slice(0, -name.length);
  const encrypted = (sibling: string): boolean => isSopsFile(tree, directory + sibling);
  if (name.startsWith(".decrypted~")) return { maker: "an editor's SOPS extension", ignore: ".decrypted~*" };

  const [, stem = "", mark, extension = ""] = /^(.*)\.(dec|decrypted)(\.\w+)?$/.exec(name) ?? [];
  // `dec` is also December, and the extension of other formats.
  const isValues = VALUES.test(extension || stem) && (mark !== "dec" || !extension || holdsCredential(tree, file));
  if (mark && (isValues || encrypted(stem + extension))) {
    return {
      maker: mark === "dec" ? "helm-secrets" : "an editor or a script",
      ignore: `*.${mark}${extension && ".*"}`,
    };
  }
  const besideEncrypted = (): boolean => tree.list(parentOf(file)).some((path) => isSopsFile(tree, path));
  if (/^secret\d{7,10}\.\w+$/.test(name) && !/^secret20\d{6}\./.test(name) && besideEncrypted()) {
    return { maker: "an interrupted helmfile run", ignore: "secret[0-9]*" };
  }
  if (/(?:^|\/)helmfile-[0-9a-f]{8}\/$/.test(directory) && holdsCredential(tree, file)) {
    return { maker: "`helmfile write-values`", ignore: "helmfile-*/" };
  }
  return undefined;
}

function holdsCredential(tree: Tree, file: string): boolean {
  return readValues(tree, file).some(({ fields }) => fields.some((field) => exposureOf(field) === "credential"));
}

/** What says which object it is, and is no secret unless a credential is spelt out in it. */
const ENVELOPE = ["apiVersion", "kind", "metadata", "type", "immutable"];

function isDecrypted(tree: Tree, file: string): boolean {
  if (tree.size(file) === 0 || isSopsFile(tree, file)) return false;
  const documents = readValues(tree, file);
  const fields = documents.flatMap(({ content, fields: all }) =>
    content?.kind && content.apiVersion
      ? all.filter((field) => !ENVELOPE.includes(String(field.path[0])) || exposureOf(field) === "credential")
      : all,
  );
  // With nothing read it is in some other format, and the name is all there is to go by.
  const isRead = fields.length > 0 || documents.some(({ content }) => content);
  if (!isRead) return /^[ \t]*(?!#|---)\S/m.test(textOf(tree, file));
  return fields.some((field) => exposureOf(field) !== "none");
}
