import {
  asString,
  type Budget,
  Dict,
  ExecError,
  type GoValue,
  Struct,
  stringOf,
  toGoYaml,
} from "../../gotemplate/engine.js";
import { globMatcher } from "../../tree/glob.js";
import { baseName } from "../../tree/paths.js";
import { type ChartFile, contentOf } from "../chart/files.js";

/** Go's `[]byte`, of which templates can only take the text. It is read when they do. */
function bytesObject(file: ChartFile | undefined): Struct {
  return Object.defineProperty(new Struct(), "text", { get: () => (file ? stringOf(contentOf(file)) : "") });
}

/** `.Files` (Helm's `pkg/engine/files.go`). */
export function filesObject(files: readonly ChartFile[]): Dict {
  const named = (name: GoValue): ChartFile | undefined => files.find((file) => file.name === asString(name));
  const textOf = (name: GoValue): string => bytesObject(named(name)).text ?? "";
  const asYaml = (encode: (bytes: Uint8Array) => string, budget: Budget): string => {
    budget.allowText(files.reduce((size, { tree, path }) => size + tree.size(path), 0));
    return toGoYaml(new Dict(files.map((file) => [baseName(file.name), encode(contentOf(file))])));
  };
  const dict = new Dict(files.map((file) => [file.name, bytesObject(file)]));
  dict.isReadOnly = true;
  dict.methods = {
    Get: (name) => textOf(name),
    GetBytes: (name) => bytesObject(named(name)),
    Glob(pattern) {
      this.spend(files.length + asString(pattern).length * 10);
      const matches = globMatcher(asString(pattern), "helm");
      return filesObject(files.filter(({ name }) => matches(name)));
    },
    Lines(name) {
      if (!named(name)) return [];
      const text = textOf(name);
      this.spendText(text.length);
      return text === "" ? new ExecError("Lines of an empty file") : text.replace(/\n$/, "").split("\n");
    },
    AsConfig() {
      return asYaml(stringOf, this);
    },
    AsSecrets() {
      return asYaml((bytes) => Buffer.from(bytes).toString("base64"), this);
    },
  };
  return dict;
}
