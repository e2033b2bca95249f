import {
  type AppliedObject,
  type Input,
  inclusionsOf,
  isExternal,
  type Owner,
  placeKey,
  placeOf,
  type Resource,
  sourceOfFile,
} from "../model/index.js";

/** The sources outside the repository through which an object comes, outermost first. */
export function externalInputsOf({ origin, owner }: AppliedObject): Input[] {
  // What a git generator finds is declared by the template, so it may come from any source that the owner reads.
  if (origin.template) return owner.inputs.filter(({ external }) => external);
  const files = [origin.place.file];
  for (const via of inclusionsOf(origin)) files.push(via.target);
  const outside = files.filter(isExternal);
  if (outside.length === 0) return [];
  const inputs = owner.inputs.filter(({ external }) => external);
  const holding = inputs.filter((input) =>
    outside.some((file) => `${file}/`.startsWith(input.file.replace(/\/?$/, "/"))),
  );
  const sources = outside.map(sourceOfFile);
  return holding.length > 0 ? holding : inputs.filter(({ file }) => sources.includes(sourceOfFile(file)));
}

/** The identities of the unknowns that would hide an object: those of its chart and of its sources. */
export function identitiesOf(object: AppliedObject): string[] {
  const parts = [object.origin.chart, ...externalInputsOf(object).map(({ external }) => external)];
  return parts.flatMap((part) => part?.identity ?? []);
}

/** Whether a remote patch or Component removes or renames an object. If the base could not read it, it may have done so too. */
export function isReshapedFromOutside({ origin, key }: AppliedObject, next: Owner): boolean {
  const isSame = (other: Resource): boolean => placeKey(other.origin.place) === placeKey(origin.place);
  if (next.removed.some(({ resource, place }) => isSame(resource) && isExternal(place.file))) return true;
  const renamed = next.objects.find((other) => other.key !== key && isSame(other));
  return ["name", "namespace"].some((field) => renamed && isExternal(placeOf(renamed, "metadata", field).file));
}
