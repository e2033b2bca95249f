/** What makes an object the same object on a cluster. The API version is no part of it. */
export interface ObjectId {
  readonly group: string;
  readonly kind: string;
  /** Empty if cluster-scoped. */
  readonly namespace: string;
  readonly name: string;
}

export function idKey({ group, kind, namespace, name }: ObjectId): string {
  return `${group}/${kind}/${namespace}/${name}`;
}

/** `Kind/namespace/name`, or `Kind/name`: how messages and patterns name an object. */
export function idText({ kind, namespace, name }: ObjectId): string {
  return namespace ? `${kind}/${namespace}/${name}` : `${kind}/${name}`;
}

/** The text still holds a variable, a template tag, or what Go prints for a missing value. */
export function isUnresolvedText(text: string): boolean {
  return /\$\{|\{\{|<<|<no value>/.test(text);
}

/** Its name or namespace is unresolved, so it cannot be compared with another. */
export function isUnresolved({ namespace, name }: ObjectId): boolean {
  return isUnresolvedText(namespace + name);
}
