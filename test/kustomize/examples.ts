import { claim, configMap, deployment, kustomization, manifest, namespace } from "../support/manifests.js";

// Each example is built in `app`. The unit tests hold it to its values, and the differential tests to real kustomize.
export const app = (objects, fields = {}, files = {}) => ({
  "app/kustomization.yaml": kustomization(["objects.yaml"], fields),
  "app/objects.yaml": objects,
  ...files,
});
const overlay = (objects, baseFields, fields) => ({
  "base/kustomization.yaml": kustomization(["objects.yaml"], baseFields),
  "base/objects.yaml": objects,
  "app/kustomization.yaml": kustomization(["../base"], fields),
});
const pod = (spec, name = "web") => deployment(name, { spec: { template: { spec } } });
const container = (fields) => pod({ containers: [{ name: "web", image: "web:1", ...fields }] });
const widget = (spec) => manifest("example.com/v1", "Widget", "web", { spec });
const merge = (patch, target = undefined) => ({ patches: [{ patch: JSON.stringify(patch), target }] });
const operations = (...patch) => merge(patch, { name: "web" });
const component = (fields) => ({ apiVersion: "kustomize.config.k8s.io/v1alpha1", kind: "Component", ...fields });
const text = (data) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n${data}`;

const transformation = (kind, directory = "") =>
  `- configuredIn: ${directory}kustomization.yaml\n  configuredBy:\n    apiVersion: builtin\n    kind: ${kind}Transformer\n`;

const ORIGIN = "config.kubernetes.io/origin";
const CONTAINER = "Deployment spec.template.spec.containers";

/** Files, and the value at each `Kind key.path` of what they build. */
export const BUILDS = {
  "originAnnotations names each object's file, or the generator that first made it": [
    {
      ...overlay(
        deployment("web"),
        { configMapGenerator: [{ name: "env" }] },
        {
          buildMetadata: ["originAnnotations"],
          configMapGenerator: [{ name: "env", behavior: "merge", literals: ["a=b"] }],
          generators: ["generator.yaml"],
        },
      ),
      "app/generator.yaml": manifest("builtin", "SecretGenerator", "shop/db"),
    },
    {
      "Deployment metadata.annotations": { [ORIGIN]: "path: ../base/objects.yaml\n" },
      "ConfigMap metadata.annotations": {
        [ORIGIN]:
          "configuredIn: ../base/kustomization.yaml\nconfiguredBy:\n  apiVersion: builtin\n  kind: ConfigMapGenerator\n",
      },
    },
  ],
  "transformerAnnotations lists every transformer that an object went through": [
    overlay(
      deployment("web"),
      { namePrefix: "a-" },
      {
        buildMetadata: ["transformerAnnotations"],
        namespace: "shop",
        labels: [{ pairs: { a: "b" } }],
        images: [{ name: "other", newTag: "2" }],
        replicas: [{ name: "web", count: 2 }],
        ...operations({ op: "add", path: "/metadata/labels", value: {} }),
      },
    ),
    {
      "Deployment metadata.annotations": {
        "alpha.config.kubernetes.io/transformations": [
          transformation("Prefix", "../base/"),
          ...["Patch", "Namespace", "Label", "Label", "ReplicaCount", "ImageTag"].map((kind) => transformation(kind)),
        ].join(""),
      },
    },
  ],
  "a base's own buildMetadata is ignored": [
    overlay(deployment("web"), { buildMetadata: ["originAnnotations"] }, {}),
    { "Deployment metadata.annotations": undefined },
  ],
  "a patch finds an object by the earlier identity that its annotations record": [
    app(
      text(`  namespace: shop
  annotations:
    internal.config.kubernetes.io/previousKinds: ConfigMap
    internal.config.kubernetes.io/previousNames: old
    internal.config.kubernetes.io/previousNamespaces: default
`),
      merge({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "old" }, data: { a: "b" } }),
    ),
    { "ConfigMap data.a": "b", "ConfigMap metadata.name": "web", "ConfigMap metadata.annotations": undefined },
  ],
  "namespace renames a Namespace, spares a ClusterRole, and stamps a cluster-scoped custom resource": [
    app(
      [
        namespace("old"),
        manifest("rbac.authorization.k8s.io/v1", "ClusterRole", "read"),
        manifest("cert-manager.io/v1", "ClusterIssuer", "ca"),
      ],
      { namespace: "shop" },
    ),
    {
      "Namespace metadata.name": "shop",
      "ClusterRole metadata.namespace": undefined,
      "ClusterIssuer metadata.namespace": "shop",
    },
  ],
  "an affix spares a Namespace, and references follow it": [
    app(
      [
        namespace("shop"),
        claim("data"),
        pod({ volumes: [{ name: "d", persistentVolumeClaim: { claimName: "data" } }] }),
      ],
      {
        namePrefix: "eu-",
        nameSuffix: "-1",
      },
    ),
    {
      "Namespace metadata.name": "shop",
      "Deployment spec.template.spec.volumes.0.persistentVolumeClaim.claimName": "eu-data-1",
    },
  ],
  "a subject in default does not reach an account that names no namespace": [
    app(
      [
        manifest("v1", "ServiceAccount", "web"),
        manifest("rbac.authorization.k8s.io/v1", "RoleBinding", "other/web", {
          subjects: [{ kind: "ServiceAccount", name: "web", namespace: "default" }],
        }),
      ],
      { namePrefix: "p-" },
    ),
    { "RoleBinding subjects.0.name": "web" },
  ],
  "a Component moves what its parent gathered": [
    app(
      deployment("web"),
      { components: ["../move"] },
      { "move/kustomization.yaml": component({ namespace: "moved" }) },
    ),
    { "Deployment metadata.namespace": "moved" },
  ],
  "commonLabels reaches selectors, and labels does not": [
    app(container({}), { commonLabels: { app: "web" }, labels: [{ pairs: { team: "a" } }] }),
    { "Deployment spec.selector.matchLabels": { app: "web" }, "Deployment metadata.labels": { app: "web", team: "a" } },
  ],
  "images reach custom resources, and replicas their workload": [
    app([container({}), widget({ deep: { containers: [{ image: "web@sha256:ab" }] } })], {
      images: [{ name: "web", newName: "mirror/web", newTag: "2" }],
      replicas: [{ name: "web", count: 3 }],
    }),
    { "Widget spec.deep.containers.0.image": "mirror/web:2", "Deployment spec.replicas": 3 },
  ],
  "a generated name is hashed, and references follow it": [
    app(container({ envFrom: [{ configMapRef: { name: "env" } }] }), {
      configMapGenerator: [{ name: "env", literals: ["a=1"] }],
      secretGenerator: [{ name: "key", literals: [`a=${"x".repeat(100)}`] }],
    }),
    { [`${CONTAINER}.0.envFrom.0.configMapRef.name`]: "env-h29d89cmmt", "Secret metadata.name": "key-b8b4gt6t55" },
  ],
  "an env file keeps quotes and loses its mark, CR and comments": [
    app(
      deployment("web"),
      { configMapGenerator: [{ name: "env", envs: ["a.env"] }] },
      { "app/a.env": '\uFEFF# no\r\n A="1" # x\r\nB\r\n' },
    ),
    { "ConfigMap data": { A: '"1" # x', B: "" } },
  ],
  "a file that is not UTF-8 is binaryData": [
    app(
      deployment("web"),
      { configMapGenerator: [{ name: "logo", files: ["l=logo.png"] }] },
      { "app/logo.png": Uint8Array.of(255, 1) },
    ),
    { "ConfigMap binaryData": { l: "/wE=" } },
  ],
  "behavior: merge keeps the base's name and keys": [
    overlay(
      configMap("env", { a: "1" }),
      { namePrefix: "p-" },
      { configMapGenerator: [{ name: "env", behavior: "merge", literals: ["b=2"] }] },
    ),
    { "ConfigMap metadata.name": "p-env", "ConfigMap data": { a: "1", b: "2" } },
  ],
  "configurations add a name reference": [
    app(
      widget({ from: [{ name: "env" }] }),
      { configurations: ["refs.yaml"], configMapGenerator: [{ name: "env", literals: ["a=1"] }] },
      {
        "app/refs.yaml": {
          nameReference: [{ kind: "ConfigMap", fieldSpecs: [{ kind: "Widget", path: "spec/from/name" }] }],
        },
      },
    ),
    { "Widget spec.from.0.name": "env-h29d89cmmt" },
  ],
  "a keyed list merges, with the patch's items first": [
    app(
      container({ env: [{ name: "A" }, { name: "B" }] }),
      merge(container({ env: [{ name: "C" }, { name: "B", $patch: "delete" }] })),
    ),
    { [`${CONTAINER}.0.env`]: [{ name: "C" }, { name: "A" }] },
  ],
  "a custom resource's list is replaced, and null removes a key": [
    app(widget({ env: [{ name: "A" }], old: 1 }), merge(widget({ env: [{ name: "C" }], old: null }))),
    { "Widget spec": { env: [{ name: "C" }] } },
  ],
  "$patch: delete removes each object that the target matches": [
    app(
      [deployment("web"), claim("a"), claim("b")],
      merge({ ...claim("any"), $patch: "delete" }, { kind: "Persistent.*" }),
    ),
    { "PersistentVolumeClaim kind": undefined, "Deployment metadata.name": "web" },
  ],
  "a target is anchored, and matches the original name": [
    overlay(
      [deployment("web"), claim("web-data")],
      { namePrefix: "p-" },
      operations({ op: "add", path: "/seen", value: 1 }),
    ),
    { "Deployment seen": 1, "PersistentVolumeClaim seen": undefined },
  ],
  "a JSON patch adds what replace misses, and appends": [
    app(
      widget({ list: [1] }),
      operations({ op: "replace", path: "/spec/a~1b", value: 1 }, { op: "add", path: "/spec/list/-", value: 2 }),
    ),
    { "Widget spec": { list: [1, 2], "a/b": 1 } },
  ],
  "a replacement splices a string, and creates a field": [
    app([configMap("site", { host: "eu" }), widget({ url: "web.x.example" })], {
      replacements: [
        {
          source: { kind: "ConfigMap", fieldPath: "data.host" },
          targets: [
            { select: { kind: "Widget" }, fieldPaths: ["spec.url"], options: { delimiter: ".", index: 1 } },
            { select: { kind: "Widget" }, fieldPaths: ["spec.env.[name=HOST].value"], options: { create: true } },
          ],
        },
      ],
    }),
    { "Widget spec": { url: "web.eu.example", env: [{ name: "HOST", value: "eu" }] } },
  ],
  "a var takes the final name": [
    app([container({ args: ["--db=$(DB)"] }), manifest("v1", "Service", "db")], {
      namePrefix: "p-",
      vars: [{ name: "DB", objref: { apiVersion: "v1", kind: "Service", name: "db" } }],
    }),
    { [`${CONTAINER}.0.args`]: ["--db=p-db"] },
  ],
  "a built-in NamespaceTransformer honours unsetOnly": [
    app(
      [deployment("web"), claim("own/data")],
      { transformers: ["ns.yaml"] },
      {
        "app/ns.yaml": manifest("builtin", "NamespaceTransformer", "shop/ns", { unsetOnly: true }),
      },
    ),
    { "Deployment metadata.namespace": "shop", "PersistentVolumeClaim metadata.namespace": "own" },
  ],
  "the legacy fields are honoured, in any letter case": [
    {
      ...overlay(deployment("web"), {}, {}),
      "app/kustomization.yaml": {
        Bases: ["../base"],
        patchesStrategicMerge: [JSON.stringify(deployment("web", { spec: { paused: true } }))],
        patchesJson6902: [
          {
            target: { kind: "Deployment", name: "web" },
            patch: '[{"op": "add", "path": "/spec/replicas", "value": 2}]',
          },
        ],
      },
    },
    { "Deployment spec": { paused: true, replicas: 2 } },
  ],
  "a List is its items, and local-config is left out": [
    app({
      apiVersion: "v1",
      kind: "List",
      items: [
        deployment("web"),
        claim("c", { metadata: { annotations: { "config.kubernetes.io/local-config": "true" } } }),
      ],
    }),
    { "Deployment metadata.name": "web", "PersistentVolumeClaim kind": undefined },
  ],
  "scalars are read as Go reads them": [
    app(text("  annotations: {n: 1}\nspec: {a: yes, mode: 0644, big: 1_000, <<: {merged: 1}}\n")),
    { "ConfigMap metadata.annotations.n": "1", "ConfigMap spec": { a: "yes", mode: 420, big: 1000, merged: 1 } },
  ],
  "repeated annotations are merged": [
    app(text("  annotations: {a: one, b: two, b: three}\n  annotations: {a: four, c: five}\n")),
    { "ConfigMap metadata.annotations": { a: "one", b: "three", c: "five" } },
  ],
  "an object that cannot be printed does no harm if a patch deletes it": [
    app(text("data: {a: b, a: c, 1: d}\n"), merge({ ...configMap("web"), $patch: "delete" })),
    { "ConfigMap kind": undefined },
  ],
  "a repeated resources key keeps the last list": [
    {
      ...app(deployment("web")),
      "app/c.yaml": claim("c"),
      "app/kustomization.yaml": "resources: [c.yaml]\nresources: [objects.yaml]\n",
    },
    { "Deployment metadata.name": "web", "PersistentVolumeClaim kind": undefined },
  ],
};

const own = (written, files = {}) => ({ ...app(deployment("web"), {}, files), "app/kustomization.yaml": written });

/** Files that do not build, with the line that is blamed and a part of the message. */
export const REFUSALS = {
  "a missing file": [
    own("resources:\n- objects.yaml\n- gone.yaml\n"),
    "app/kustomization.yaml:3",
    "gone.yaml does not exist",
  ],
  "no kustomization": [
    own("resources:\n- ../lib\n", { "lib/a.yaml": claim("a") }),
    "app/kustomization.yaml:2",
    "no kustomization",
  ],
  "a kustomization with nothing in it": [own("resources:\n# - objects.yaml\n"), "app/kustomization.yaml:1", "empty"],
  "an unknown field": [own("resources: [objects.yaml]\nnamspace: shop\n"), "app/kustomization.yaml:2", "namspace"],
  "a number for a tag": [
    own("resources: [objects.yaml]\nimages:\n- name: web\n  newTag: 1.2\n"),
    "app/kustomization.yaml:4",
    "newTag",
  ],
  "a cycle": [
    own("resources:\n- ../lib\n", { "lib/kustomization.yaml": "resources:\n- ../app\n" }),
    "app/kustomization.yaml:2",
    "leads back",
  ],
  "a Component under resources": [
    own("resources:\n- ../lib\n", { "lib/kustomization.yaml": component({ namespace: "a" }) }),
    "app/kustomization.yaml:2",
    "Component",
  ],
  "one object twice": [
    own("resources:\n- objects.yaml\n- again.yaml\n", { "app/again.yaml": deployment("default/web") }),
    "app/kustomization.yaml:3",
    "Deployment/default/web is in the build twice",
  ],
  "an object with no name": [
    app("apiVersion: v1\nkind: Pod\nmetadata:\n  generateName: a-\n"),
    "app/objects.yaml:2",
    "metadata.name",
  ],
  "a repeated key in an object": [app(text("data: {}\ndata: {}\n")), "app/objects.yaml:6", "key"],
  "a number for a key": [app(text("data:\n  9000: a\n")), "app/objects.yaml:6", "9000"],
  "a bare path under patches": [
    own("resources: [objects.yaml]\npatches:\n- patch.yaml\n"),
    "app/kustomization.yaml:3",
    "bare path",
  ],
  "broken YAML": [app(text("data: [\n")), "app/objects.yaml:6", "YAML"],
  "a patch for no object": [
    own("resources: [objects.yaml]\npatches:\n- path: patch.yaml\n", { "app/patch.yaml": deployment("api") }),
    "app/patch.yaml:2",
    "Deployment/api",
  ],
  "a JSON patch that removes what is not there": [
    own(
      "resources: [objects.yaml]\npatches:\n- target: {name: web}\n  patch: |\n    - op: remove\n      path: /spec/paused\n",
    ),
    "app/kustomization.yaml:6",
    "/spec/paused",
  ],
  "a merge into no generator": [
    own("resources: [objects.yaml]\nconfigMapGenerator:\n- name: env\n  behavior: merge\n"),
    "app/kustomization.yaml:3",
    "merge",
  ],
  "replicas of no workload": [
    own("resources: [objects.yaml]\nreplicas:\n- {name: api, count: 1}\n"),
    "app/kustomization.yaml:3",
    "api",
  ],
  "a replacement to no target": [
    own("resources: [objects.yaml]\nreplacements:\n- source: {name: web}\n  targets: []\n"),
    "app/kustomization.yaml:3",
    "needs targets",
  ],
  "a replacement from no object": [
    own("resources: [objects.yaml]\nreplacements:\n- source: {kind: Secret}\n  targets: [{select: {name: web}}]\n"),
    "app/kustomization.yaml:3",
    "source",
  ],
};
