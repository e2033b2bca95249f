import { isKustomizationFile, kustomizationsIn } from "../../kustomize/file-name.js";
import {
  type FieldEdit,
  type FixEdit,
  type Graph,
  inclusionsOf,
  type Owner,
  type Place,
  placeKey,
  placeOf,
  type Tree,
  within,
} from "../../model/index.js";
import { holds } from "../../plan/guards.js";
import { applierOf, type EditSubject, isOwner, resourceOf, subjectIn, subjectKey } from "../../plan/subjects.js";
import { isSopsFile } from "../../secrets/index.js";
import { parentOf } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { withFiles } from "../../tree/views.js";
import { groupBy, listAt, type Value } from "../../util/index.js";
import { EditRefused } from "../../yaml/edit.js";
import { loadYaml } from "../../yaml/parse.js";
import { changesBy, exactText, withEdits } from "../edits.js";
import { type PatchField, patchesFor, patchFieldsOf } from "./patches.js";
import { type TemplateRewrite, templateRewrites } from "./templates.js";

/** An edit that must show in a manifest as it is applied. */
export interface Wanted {
  readonly subject: EditSubject;
  readonly edit: FieldEdit;
}

/** Where an edit is written: in the manifest or its template, in a list of patches, or in a patch of the owner that applies it. */
type Placement =
  | { readonly in: "manifest" }
  | { readonly in: "template"; readonly rewrite: TemplateRewrite }
  | { readonly in: "list"; readonly list: Place }
  | {
      readonly in: "owner";
      readonly owner: Owner;
      readonly field: PatchField;
      readonly next: Placement;
      readonly key: string;
    };

type PlacedEdit = Wanted & { readonly placement: Placement };

/** Past this many objects of one owner, a few patches are easier to review than an edit of each. */
const MOST_IN_PLACE = 10;

/**
 * Writes each edit in the nearest place where it takes effect. A patch further out may undo it, so the tree is built
 * again, and what does not show moves outward. Gives the tree, or else the edits for which no place is left.
 */
export function placeEdits<T extends Wanted>(
  graph: Graph,
  wanted: readonly T[],
  graphOf: (tree: Tree) => Graph,
): Tree | T[] {
  const byOwner = groupBy(wanted, ({ subject }) => (isOwner(subject) ? subject : subject.owner));
  const options = new Map<T, Placement[]>();
  for (const group of byOwner.values()) {
    for (const one of group) {
      const all = placementsOf(graph.tree, one).filter((placement) => isWritable(graph.tree, { ...one, placement }));
      const rank = (placement: Placement): number =>
        Number(group.length > MOST_IN_PLACE && placement.in === "manifest");
      options.set(
        one,
        all.toSorted((a, b) => rank(a) - rank(b)),
      );
    }
  }
  for (;;) {
    const unplaced = wanted.filter((one) => options.get(one)?.length === 0);
    if (unplaced.length > 0) return unplaced;
    const placed = wanted.flatMap(
      (one) =>
        options
          .get(one)
          ?.slice(0, 1)
          .map((placement) => ({ ...one, placement })) ?? [],
    );
    const tree = placed.reduce(inTemplate, withEdits(graph.tree, fileEdits(graph.tree, placed)));
    const built = graphOf(tree);
    const missing = wanted.filter(({ subject, edit }) => {
      const applied = subjectIn(built, subject);
      return !applied || !holds(resourceOf(applied).manifest, edit);
    });
    if (missing.length === 0) return tree;
    // A patch that breaks a build takes the owners below it out of the graph, through no fault of their own edits.
    const present = missing.filter(({ subject }) => built.owner(applierOf(subject)?.key ?? subjectKey(subject)));
    for (const one of present.length > 0 ? present : missing) options.get(one)?.shift();
  }
}

function placementsOf(tree: Tree, { subject, edit }: Wanted): Placement[] {
  const root = isOwner(subject) ? subject.root : undefined;
  if (root?.kind === "config") return [];
  // No edit reaches the live copy if its owner is suspended, or skips it.
  const applier = applierOf(subject);
  if (applier?.policy.suspended || applier?.policy.skips?.(resourceOf(subject).manifest)) return [];
  if (root?.patches) return [{ in: "list", list: root.patches }];
  const { origin } = resourceOf(subject);
  // What a template makes is not yet there when the kustomizations above the template are built.
  const files = origin.template
    ? []
    : [
        ...kustomizationsIn(tree, parentOf(origin.place.file)),
        ...inclusionsOf(origin)
          .map(({ place }) => place.file)
          .reverse(),
      ];
  const isRead = (file: string): boolean => applier?.inputs.some((input) => input.file === file) ?? true;
  const kustomizations = [...new Set(files)].filter((file) => isKustomizationFile(file) && isRead(file));
  const throughOwner = applier && applier !== subject ? applier : undefined;
  return [
    ...(isHandWritten(tree, subject) ? [{ in: "manifest" } as const] : []),
    ...kustomizations.map((file) => ({ in: "list", list: { file, document: 0, path: ["patches"] } }) as const),
    ...(throughOwner ? placementsThrough(tree, throughOwner, edit) : []),
    ...(origin.chart && tree.kind(origin.place.file) === "file" ? templateRewrites(subject.id.kind, edit) : []).map(
      (rewrite) => ({ in: "template", rewrite }) as const,
    ),
  ];
}

function placementsThrough(tree: Tree, owner: Owner, edit: FieldEdit): Placement[] {
  return patchFieldsOf(owner).flatMap((field, index) =>
    placementsOf(tree, { subject: owner, edit }).map(
      (next): Placement => ({ in: "owner", owner, field, next, key: `${owner.key}\0${index}\0${keyOf(next)}` }),
    ),
  );
}

function keyOf(placement: Placement): string {
  return placement.in === "owner" ? placement.key : placement.in === "list" ? placeKey(placement.list) : placement.in;
}

/** An edit would break an encrypted file's MAC, and the next run of its generator would undo it. */
function isHandWritten(tree: Tree, subject: EditSubject): boolean {
  const { generator, chart, place } = resourceOf(subject).origin;
  if (generator || chart || tree.kind(place.file) !== "file" || isSopsFile(tree, place.file)) return false;
  return (
    !/(^|\/)gotk-(sync|components)\.yaml$/.test(place.file) &&
    !/^#.*DO NOT EDIT/m.test(textOf(tree, place.file).slice(0, 500))
  );
}

function isWritable(tree: Tree, placed: PlacedEdit): boolean {
  try {
    return inTemplate(tree, placed) !== tree || changesBy(tree, fileEdits(tree, [placed])).length > 0;
  } catch (error) {
    if (error instanceof EditRefused) return false;
    throw error;
  }
}

function fileEdits(tree: Tree, all: readonly PlacedEdit[]): FixEdit[] {
  return [...groupBy(all, ({ placement }) => keyOf(placement)).values()].flatMap((group) => {
    const [{ placement }] = group;
    if (placement.in === "manifest") return group.flatMap((one) => inManifest(tree, one));
    if (placement.in === "template") return [];
    const patches = patchesOf(group);
    if (placement.in === "list") return patches.map((value): FixEdit => ({ op: "append", at: placement.list, value }));
    return fileEdits(tree, [{ subject: placement.owner, edit: placement.field(patches), placement: placement.next }]);
  });
}

export function patchesOf(wanted: readonly Wanted[]): Value[] {
  return [...groupBy(wanted, ({ edit }) => JSON.stringify(edit)).values()].flatMap((group) =>
    patchesFor(
      group.map(({ subject }) => subject),
      group[0].edit,
    ),
  );
}

function inTemplate(tree: Tree, { subject, placement }: PlacedEdit): Tree {
  if (placement.in !== "template") return tree;
  const { file } = resourceOf(subject).origin.place;
  const text = exactText(tree, file);
  const rewritten = placement.rewrite(text);
  return rewritten === text ? tree : withFiles(tree, { [file]: rewritten });
}

function inManifest(tree: Tree, { subject, edit }: Wanted): FixEdit[] {
  const { manifest, origin } = resourceOf(subject);
  const at = placeOf({ manifest, origin: { ...origin, edit: undefined } }, ...edit.path);
  if (edit.op === "set") return [{ op: "set", at, value: edit.value }];
  if (edit.op === "append") return edit.value.map((value) => ({ op: "append", at, value }));
  const items = listAt(loadYaml(tree, at.file).documents[at.document ?? 0], ...(at.path ?? []));
  const removed = items.flatMap((item, index) => (edit.value.includes(item) ? [within(at, index)] : []));
  return (removed.length === items.length ? [at] : removed).map((place) => ({ op: "remove", at: place }));
}
