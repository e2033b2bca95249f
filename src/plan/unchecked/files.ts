import type { Graph, Owner, Tree, Unknown } from "../../model/index.js";
import { isInside } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { walk } from "../../tree/views.js";
import { remember } from "../../util/index.js";
import type { UnknownPair } from "../unknowns.js";
import type { InputEdit } from "./edits.js";
import { withoutImageTags } from "./image-tags.js";

const DOCUMENT = /(?:\.(?:md|md\.gotmpl|rst|adoc|png|jpe?g|svg)|(?:^|\/)(?:LICENSE|OWNERS|CODEOWNERS|NOTES\.txt))$/;
const SOURCE = /\.(?:ya?ml|json|tpl|gotmpl|jsonnet|libsonnet|cue)$/;
const COMMENT = /^[ \t]*(?:#.*)?\r?\n|(?<![ \t])[ \t]+#.*|\r/gm;

/** A README, a picture or the like, which no owner applies. */
export function isDocument(file: string): boolean {
  return DOCUMENT.test(file);
}

/** How much a changed file differs: in comments alone, in image tags too, or in more. */
export function editOf(base: Tree, head: Tree, file: string): "comments" | "routine" | "content" {
  if (!SOURCE.test(file) || !base.kind(file) || !head.kind(file)) return "content";
  const [old = "", next = ""] = [base, head].map((tree) => textOf(tree, file).replaceAll(COMMENT, ""));
  // A file that cannot be read has no text at either revision.
  if (old === next) return old ? "comments" : "content";
  return withoutImageTags(old) === withoutImageTags(next) ? "routine" : "content";
}

/** Tells which of a change's files and submodules an unknown reads. */
export class ChangedFiles {
  readonly #files: readonly string[];
  readonly #edits = new Map<string, ReturnType<typeof editOf>>();
  readonly #rendered = new Map<Owner, Set<string>>();
  #submodules?: readonly string[];

  constructor(
    readonly base: Graph,
    readonly head: Graph,
    files: readonly string[],
  ) {
    this.#files = files.filter((file) => !isDocument(file));
  }

  readBy(owner: Owner, pair: UnknownPair): InputEdit[] {
    const { reason, via, place } = pair.after;
    const edits = this.#under(owner, pair).flatMap((file) => {
      const edit = remember(this.#edits, file, () => editOf(this.base.tree, this.head.tree, file));
      return edit === "comments" ? [] : [{ name: file, place, routine: edit === "routine" }];
    });
    if (reason === "submodule") return [...edits, ...this.#movedSubmodules(pair.after)];
    // The kustomization that stands in for a plugin is planned, but the plugin may make something else of it.
    const standIns = reason === "plugin" && !via ? this.#files.filter((file) => this.#renders(owner, file)) : [];
    return [...edits, ...standIns.map((name) => ({ name, place, routine: true }))];
  }

  /** The changed files under its paths, less those that are rendered or whose values are compared key by key. */
  #under(owner: Owner, { before, after }: UnknownPair): string[] {
    const paths = [...(after.paths ?? []), ...(before.paths ?? [])];
    const files = this.#files.filter((file) => paths.some((path) => isInside(file, path)));
    if (files.length === 0) return [];
    const layers = [...(before.values ?? []), ...(after.values ?? [])].map((layer) => layer.placeOf().file);
    // An open path covers a whole directory, in which other owners account for their own files.
    const isOpen = after.reason === "unresolved-path" || after.reason === "generator";
    const owners = isOpen ? this.head.owners : [owner];
    return files.filter(
      (file) =>
        !layers.includes(file) && (!isOpen || SOURCE.test(file)) && !owners.some((it) => this.#renders(it, file)),
    );
  }

  #renders(owner: Owner, file: string): boolean {
    const filesOf = (): string[] =>
      [...owner.inputs, ...(this.base.owner(owner.key)?.inputs ?? [])].flatMap((input) =>
        input.role === "other" ? [] : input.file,
      );
    return remember(this.#rendered, owner, () => new Set(filesOf())).has(file);
  }

  /** An unknown that does not say where it lies may be in any submodule. */
  #movedSubmodules({ paths = ["."], place }: Unknown): InputEdit[] {
    const [base, head] = [this.base.tree, this.head.tree];
    this.#submodules ??= walk(head, ".").filter(
      (path) => head.kind(path) === "submodule" && base.kind(path) === "submodule" && base.id(path) !== head.id(path),
    );
    return this.#submodules
      .filter((submodule) => paths.some((path) => isInside(path, submodule) || isInside(submodule, path)))
      .map((submodule) => ({ name: `the commit of ${submodule}`, place }));
  }
}
