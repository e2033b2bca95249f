import { matchesSelector, parseSelector } from "../../kubernetes/selector.js";
import type { Tree } from "../../model/index.js";
import { goRegex, mappingAt, remember } from "../../util/index.js";
import type { BuildContext } from "../context.js";
import { fail } from "../failure.js";
import type { TargetSelector } from "../kustomization/fields.js";
import type { Id } from "../resources/id.js";
import { type BuildResource, originalId } from "../resources/resource.js";
import type { Slot } from "../resources/resource-map.js";

type Matcher = (text: string) => boolean;

const LITERAL = /^[\w:/@=, -]*$/;
const LITERAL_OR_DOTS = /^[\w:/@=, .-]*$/;

const matchers = (): Map<string, Matcher | undefined> => new Map();

/** Whether a regular expression matches somewhere in a text. Undefined if it is not valid. */
export function partMatcher(tree: Tree, pattern: string): Matcher | undefined {
  if (LITERAL.test(pattern)) return (text) => text.includes(pattern);
  return remember(tree.memo.table(matchers), pattern, () => {
    const regex = goRegex(pattern);
    const results = new Map<string, boolean>();
    return regex && ((text) => remember(results, text, () => regex.matcher(text).find()));
  });
}

/** As `partMatcher`, for the whole text. An empty pattern matches all. Most are plain names, which need no engine. */
export function wholeMatcher(tree: Tree, pattern: string): Matcher | undefined {
  if (!pattern) return () => true;
  if (LITERAL.test(pattern)) return (text) => text === pattern;
  if (pattern === ".*") return () => true;
  const choices = pattern.replace(/^\((.*)\)$/, "$1").split("|");
  if (choices.every((choice) => LITERAL.test(choice))) return (text) => choices.includes(text);
  if (!LITERAL_OR_DOTS.test(pattern)) return partMatcher(tree, `^(?:${pattern})$`);
  const characters = [...pattern];
  return (text) =>
    text.length === pattern.length && characters.every((own, index) => own === "." || own === text[index]);
}

function matcherOf(
  tree: Tree,
  selector: TargetSelector,
  field: "group" | "version" | "kind" | "name" | "namespace",
): Matcher {
  const remedy = selector[field] === "*" ? "Leave it out to match all." : undefined;
  return (
    wholeMatcher(tree, selector[field]) ??
    fail(`${field} is not a valid regular expression`, selector.place, { remedy })
  );
}

function gvkTest(tree: Tree, selector: TargetSelector): (id: Id) => boolean {
  const group = matcherOf(tree, selector, "group");
  const version = matcherOf(tree, selector, "version");
  const kind = matcherOf(tree, selector, "kind");
  return (id) => kind(id.kind) && group(id.group) && version(id.version);
}

export function idTest(tree: Tree, selector: TargetSelector): (id: Id, namespace: string) => boolean {
  const gvk = gvkTest(tree, selector);
  const name = matcherOf(tree, selector, "name");
  const namespace = matcherOf(tree, selector, "namespace");
  return (id, text) => gvk(id) && name(id.name) && namespace(text);
}

/** A selector that does not parse fails only once an object gets as far as being tested by it. */
export function metadataTest({
  labelSelector,
  annotationSelector,
  place,
}: TargetSelector): (item: BuildResource) => boolean {
  if (!labelSelector && !annotationSelector) return () => true;
  const tests = Object.entries({
    labels: parseSelector(labelSelector),
    annotations: parseSelector(annotationSelector),
  });
  return ({ manifest }) =>
    tests.every(([field, selector]) =>
      matchesSelector(
        selector ?? fail(`the selector of ${field} does not parse`, place),
        mappingAt(manifest, "metadata", field),
      ),
    );
}

/** All that the selector's name could match. */
export function candidatesOf({ state }: BuildContext, { name }: TargetSelector): Slot[] {
  return name && LITERAL.test(name) ? state.items.find(name) : [...state.items.slots];
}

/** What a patch's `target` selects. A name and a namespace match as they first were or as they are, but not in between. */
export function select(context: BuildContext, selector: TargetSelector): Slot[] {
  const { tree } = context.loader;
  const gvk = gvkTest(tree, selector);
  const name = matcherOf(tree, selector, "name");
  const namespace = matcherOf(tree, selector, "namespace");
  const metadata = metadataTest(selector);
  return candidatesOf(context, selector).filter(({ item }) => {
    const { id } = item;
    if (!gvk(id)) return false;
    const original = originalId(item);
    return (
      (name(id.name) || name(original.name)) && (namespace(id.scope) || namespace(original.scope)) && metadata(item)
    );
  });
}
