import { type Data, UnknownValue } from "../../gotemplate/index.js";
import type { Tree } from "../../model/index.js";
import { textOf } from "../../tree/text.js";
import { kindAt, realPath, resolvePath } from "./paths.js";

const WORD = /[\w.*?/-]+/g;
const LARGEST_SCRIPT = 20_000;

/** What a program prints, or a listing gives. Nothing is run. */
export class CommandOutput extends UnknownValue {
  constructor(
    name: string,
    readonly args: readonly Data[],
    readonly context: { readonly tree: Tree; readonly directory: string },
  ) {
    super(name);
  }

  /** What it seems to read: the words of the call, and of a script that it names, that are paths here. */
  paths(): string[] {
    const words = this.args.flat().filter((argument) => typeof argument === "string");
    const named = this.#pathsIn(words.join(" "));
    const paths = [...named, ...named.flatMap((path) => this.#pathsIn(this.#scriptAt(path)))];
    // A dot is as often a query as the directory, so it counts only where nothing else is named.
    return paths.length === 0 && words.includes(".") ? [this.context.directory] : paths;
  }

  #pathsIn(text: string): string[] {
    const { tree, directory } = this.context;
    return [...new Set(text.match(WORD))].flatMap((word) => {
      const resolved = /\w/.test(word) ? resolvePath(tree, directory, word) : undefined;
      return resolved?.state === "found" ? resolved.paths : [];
    });
  }

  #scriptAt(path: string): string {
    const { tree } = this.context;
    const file = realPath(tree, path);
    const text = kindAt(tree, file) === "file" && tree.size(file) <= LARGEST_SCRIPT ? textOf(tree, file) : "";
    return text.startsWith("#!") ? text : "";
  }
}
