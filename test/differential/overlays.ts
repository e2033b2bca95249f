import fc from "fast-check";

// Few names, so that patches, references and generators often meet. Some trees do not build, which is compared too.
const name = fc.constantFrom("web", "db", "default");
const namespace = fc.constantFrom(undefined, undefined, "default", "shop");
const scalar = fc.constantFrom("a", "b c", "1", "true", 2, false, 1.5);
const pairs = (value) =>
  fc.dictionary(fc.constantFrom("app", "tier", "x.io/y"), value, { maxKeys: 2, noNullPrototype: true });
const strings = pairs(fc.constantFrom("a", "b", "1", "true"));
const some = (shape, required = []) => fc.record(shape, { requiredKeys: required, noNullPrototype: true });
const few = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
const distinct = (item, selector) => fc.uniqueArray(item, { maxLength: 3, selector });
const rarely = (item, otherwise = fc.constant(undefined)) => fc.oneof({ arbitrary: otherwise, weight: 4 }, item);
const directive = rarely(fc.constantFrom("delete", "replace", "merge"));
const protocol = fc.constantFrom(undefined, "TCP", "UDP");

/** The fields of each kind. As a patch, they also hold nulls and directives. */
function bodies(isPatch: boolean) {
  const marks = isPatch ? { $patch: directive } : {};
  const nullable = (item) => (isPatch ? rarely(fc.constant(null), item) : item);
  // How kustomize treats a patch that names one port twice is not modelled.
  const ports = (port) => (isPatch ? distinct(port, (item) => item.containerPort ?? item.port) : few(port));
  const env = some({ name, value: nullable(scalar), valueFrom: some({ secretKeyRef: some({ name }) }), ...marks }, [
    "name",
  ]);
  const container = some(
    {
      name,
      image: fc.constantFrom("nginx", "nginx:1.2", "host:5000/app:v1@sha256:ab12", "redis@sha256:cd34"),
      args: nullable(few(fc.constantFrom("--a", "$(HOST)", "x$(HOST)$$"))),
      env: nullable(few(env)),
      envFrom: few(some({ configMapRef: some({ name }, ["name"]) }, ["configMapRef"])),
      ports: ports(some({ containerPort: fc.constantFrom(53, 80), protocol, name, ...marks }, ["containerPort"])),
      ...marks,
    },
    ["name"],
  );
  const volume = some({ name, configMap: nullable(some({ name })), persistentVolumeClaim: some({ claimName: name }) }, [
    "name",
  ]);
  const pod = some({
    containers: distinct(container, (c) => c.name),
    volumes: few(volume),
    serviceAccountName: nullable(name),
  });
  const template = some({ metadata: some({ labels: strings }), spec: pod }, ["spec"]);
  const workload = some(
    { replicas: nullable(fc.nat(3)), template, volumeClaimTemplates: few(some({ spec: pairs(scalar) })) },
    ["template"],
  );
  const subject = some({ kind: fc.constantFrom("ServiceAccount", "User"), name, namespace }, ["kind", "name"]);
  const roleRef = fc.record({
    apiGroup: fc.constant("rbac.authorization.k8s.io"),
    kind: fc.constantFrom("Role", "ClusterRole"),
    name,
  });
  const binding = some({ subjects: few(subject), roleRef }, ["subjects"]);
  const port = some({ port: fc.constantFrom(53, 80), protocol, name, ...marks }, ["port"]);
  return {
    "apps/v1 Deployment": fc.record({ spec: workload }),
    "apps/v1 StatefulSet": fc.record({ spec: workload }),
    "batch/v1 CronJob": fc.record({ spec: fc.record({ jobTemplate: fc.record({ spec: fc.record({ template }) }) }) }),
    "v1 Service": fc.record({ spec: some({ ports: ports(port), selector: nullable(strings) }) }),
    "v1 ConfigMap": some({ data: pairs(nullable(scalar)) }),
    "v1 Secret": some({ stringData: strings }),
    "v1 ServiceAccount": some({ imagePullSecrets: few(fc.record({ name })) }),
    "v1 PersistentVolumeClaim": fc.constant({}),
    "v1 Namespace": fc.constant({}),
    "rbac.authorization.k8s.io/v1 Role": some({ rules: few(fc.record({ resourceNames: few(name) })) }),
    "rbac.authorization.k8s.io/v1 ClusterRole": fc.constant({}),
    "rbac.authorization.k8s.io/v1 RoleBinding": binding,
    "rbac.authorization.k8s.io/v1 ClusterRoleBinding": binding,
    "example.com/v1 Widget": fc.record({
      spec: some({ containers: few(container), values: some({ a: nullable(scalar), ...marks }) }),
    }),
  };
}

function objectOf(type: string, body, metadata) {
  const [apiVersion, kind] = type.split(" ");
  return fc.tuple(metadata, body).map(([meta, fields]) => ({ apiVersion, kind, metadata: meta, ...fields }));
}

const BODIES = bodies(false);
const PATCHES = bodies(true);
const finalizers = few(fc.constantFrom("a", "b", "c"));
const metadata = some({ name, namespace, labels: strings, annotations: pairs(scalar), finalizers }, ["name"]);
const object = fc.oneof(...Object.entries(BODIES).map(([type, body]) => objectOf(type, body, metadata)));
const objects = (minLength, maxLength) =>
  fc.uniqueArray(object, {
    minLength,
    maxLength,
    selector: ({ kind, metadata }) => (kind === "Namespace" ? kind : kind + metadata.name),
  });

const operation = fc.oneof(
  fc
    .record({
      op: fc.constantFrom("add", "add", "replace"),
      path: fc.constantFrom("/extra", "/metadata/annotations/a~1b", "/metadata/labels", "/metadata/finalizers"),
      value: fc.constant(undefined),
    })
    .map((op) => ({ ...op, value: { "/metadata/labels": { app: "j" }, "/metadata/finalizers": ["j"] }[op.path] ?? 7 })),
  fc.record({
    op: fc.constant("replace"),
    path: fc.constantFrom("/metadata/name", "/metadata/namespace"),
    value: fc.constant("moved"),
  }),
  fc.constant({ op: "copy", from: "/metadata/name", path: "/copied" }),
);

/** A kustomization's fields, aimed at objects that its base holds. */
function transformers(base) {
  const known = fc.constantFrom(...base);
  const loose = pairs(rarely(fc.constant(null), scalar));
  // Kubernetes refuses a label that is not a string, and what a patch makes of one is not modelled.
  const labels = pairs(fc.constantFrom("a", "1", "true", null));
  const mergePatch = known.chain(({ apiVersion, kind, metadata: { name, namespace } }) => {
    const own = some(
      { name: fc.constant(name), namespace: fc.constant(namespace), labels, annotations: loose, finalizers },
      ["name", "namespace"],
    );
    const type = `${apiVersion} ${kind}`;
    return fc
      .tuple(objectOf(type, PATCHES[type], own), rarely(directive))
      .map(([patch, $patch]) => ({ ...patch, $patch }));
  });
  const exact = known.map(({ kind, metadata }) => ({ kind, name: metadata.name }));
  const target = fc.oneof(
    exact,
    some({ name: fc.constantFrom("w.b", ".*", "db|web"), namespace, labelSelector: fc.constantFrom("app", "tier!=a") }),
  );
  const patch = fc.oneof(
    mergePatch.map((patch) => ({ patch })),
    mergePatch.map((patch) => ({ patch, target: { kind: patch.kind } })),
    fc.record({ patch: few(operation, 1), target: fc.oneof(exact, exact, target) }),
  );
  const generator = some(
    {
      name: fc.constantFrom("web", "db", "settings"),
      namespace,
      literals: fc.subarray(["a=1", "b='x y'", "c=<&>", `long=${"x".repeat(80)}`]),
      behavior: rarely(fc.constantFrom("merge", "replace")),
      options: some({ disableNameSuffixHash: fc.boolean(), labels: strings, immutable: fc.boolean() }),
    },
    ["name"],
  );
  const replacement = fc.record({
    source: fc.tuple(exact, fc.constantFrom(undefined, "kind")).map(([id, fieldPath]) => ({ ...id, fieldPath })),
    targets: few(
      fc.record({
        select: target,
        fieldPaths: few(
          fc.constantFrom(
            "metadata.labels.[x.io/y]",
            "metadata.annotations.made",
            "made.list.[name=a].value",
            "made.items.0",
          ),
          1,
        ),
        options: some(
          { create: fc.constant(true), delimiter: fc.constant("e"), index: fc.integer({ min: -1, max: 2 }) },
          ["create"],
        ),
      }),
      1,
    ),
  });
  const one = (item) => item.map((entry) => [entry]);
  return fc.record({
    namespace: rarely(fc.constantFrom("shop", "prod")),
    namePrefix: rarely(fc.constantFrom("p-", "q-")),
    nameSuffix: rarely(fc.constant("-s")),
    commonLabels: rarely(strings),
    commonAnnotations: rarely(strings),
    labels: rarely(few(some({ pairs: strings, includeSelectors: fc.boolean(), includeTemplates: fc.boolean() }))),
    images: rarely(
      few(
        some(
          {
            name: fc.constantFrom("nginx", "host:5000/app", "re.*"),
            newName: fc.constant("mirror/app"),
            newTag: fc.constant("9"),
            digest: fc.constant("sha256:ff"),
            tagSuffix: fc.constant("-x"),
          },
          ["name"],
        ),
      ),
    ),
    replicas: rarely(rarely(one(fc.record({ name, count: fc.nat(5) })))),
    patches: few(patch),
    patchesStrategicMerge: rarely(one(mergePatch)),
    patchesJson6902: rarely(one(fc.record({ patch: few(operation, 1), target: exact }))),
    configMapGenerator: rarely(one(generator)),
    secretGenerator: rarely(one(generator)),
    replacements: rarely(one(replacement)),
    vars: rarely(
      rarely(
        one(
          known.map(({ apiVersion, kind, metadata }) => ({
            name: "HOST",
            objref: { apiVersion, kind, name: metadata.name },
          })),
        ),
      ),
    ),
  });
}

/** A base, an overlay with a Component, and a top that may take the base a second time. Build `top`. */
export function overlayTrees(toYaml) {
  const written = (fields) => ({
    ...fields,
    patches: fields.patches.map((entry) => ({ ...entry, patch: toYaml(entry.patch) })),
    patchesStrategicMerge: fields.patchesStrategicMerge?.map(toYaml),
    patchesJson6902: fields.patchesJson6902?.map((entry) => ({ ...entry, patch: toYaml(entry.patch) })),
  });
  return objects(4, 10).chain((base) => {
    const fields = transformers(base).map(written);
    const sometimes = fc.oneof(fc.constant({}), fields);
    return fc
      .tuple(fields, sometimes, sometimes, rarely(fc.constant("../twin")))
      .map(([overlay, component, top, twin]) => ({
        "base/objects.yaml": base,
        "base/kustomization.yaml": { resources: ["objects.yaml"] },
        "component/kustomization.yaml": { kind: "Component", resources: [], ...component },
        "overlay/kustomization.yaml": { resources: ["../base"], components: ["../component"], ...overlay },
        "twin/kustomization.yaml": { resources: ["../base"], namePrefix: "twin-", namespace: "twin" },
        "top/kustomization.yaml": {
          resources: ["../overlay", twin].filter(Boolean),
          ...top,
          ...(twin && { patches: top.patches?.filter(({ target }) => target) }),
        },
      }));
  });
}
