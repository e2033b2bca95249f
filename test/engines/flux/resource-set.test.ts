import { expect, it } from "vitest";
import { placeOf } from "../../../src/model/index.js";
import { annotated, bootstrap, deployment, manifest } from "../../support/manifests.js";
import { graphOf } from "../../support/repository.js";
import { namesIn, ownerIn } from "./support.js";

const API = "fluxcd.controlplane.io/v1";
const provider = (name, spec) =>
  manifest(API, "ResourceSetInputProvider", `flux-system/${name}`, { metadata: { labels: { for: "set" } }, spec });
const setOf = (spec, providers = []) =>
  ownerIn(
    graphOf({
      ...bootstrap(),
      "clusters/prod/set.yaml": [manifest(API, "ResourceSet", "flux-system/set", { spec }), ...providers],
    }),
    "set",
  );

const inputs = [
  { team: "shop", size: 2 },
  { team: "blog", size: 1 },
];
const web = deployment("<< inputs.team >>/web", { spec: { replicas: "<< inputs.size >>" } });

it("renders each resource for each input, with values of any type and places in the set", () => {
  const set = setOf({ inputs, resources: [web, deployment("shared/cache")] });
  expect(namesIn(set)).toEqual(["Deployment/shop/web", "Deployment/blog/web", "Deployment/shared/cache"]);
  expect(set.objects[0].manifest.spec.replicas).toBe(2);
  expect(placeOf(set.objects[0], "spec", "replicas").path).toEqual(["spec", "resources", 0, "spec", "replicas"]);
});

it("renders once with no inputs, and through steps and text templates", () => {
  const resourcesTemplate =
    '<<- range $name := list "A b" "c" >>\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: << slugify $name >>}}\n<<- end >>';
  expect(namesIn(setOf({ steps: [{ name: "first", resourcesTemplate }] }))).toEqual(["Namespace/a-b", "Namespace/c"]);
});

it("leaves out what is annotated as disabled", () => {
  const optional = annotated(web, {
    "fluxcd.controlplane.io/reconcile": '<< if eq inputs.team "blog" >>disabled<< else >>enabled<< end >>',
  });
  expect(namesIn(setOf({ inputs, resources: [optional] }))).toEqual(["Deployment/shop/web"]);
});

it("takes the inputs of static providers, and has an unknown for any other", () => {
  const providers = [
    provider("wiki", { type: "Static", defaultValues: { team: "wiki", size: 1 } }),
    provider("pulls", { type: "GitHubPullRequest" }),
  ];
  const set = setOf(
    { inputs, inputsFrom: [{ selector: { matchLabels: { for: "set" } } }], resources: [web] },
    providers,
  );
  expect(set.objects.map(({ id }) => id.namespace)).toEqual(["shop", "blog", "wiki"]);
  expect(set.unknowns.map(({ reason }) => reason)).toEqual(["generator"]);
});

it("renders nothing, but is not empty, if all inputs are dynamic", () => {
  const set = setOf({ inputsFrom: [{ name: "pulls" }], resources: [web] });
  expect([set.objects, set.failure, set.unknowns.length]).toEqual([[], undefined, 1]);
});

it("permutes inputs under the names of their providers", () => {
  const spec = { inputs, inputStrategy: { name: "Permute" }, inputsFrom: [{ name: "the-app" }] };
  const resources = [deployment("<< inputs.set.team >>/<< inputs.the_app.name >>")];
  const set = setOf({ ...spec, resources }, [provider("the-app", { type: "Static", defaultValues: { name: "api" } })]);
  expect(namesIn(set)).toEqual(["Deployment/shop/api", "Deployment/blog/api"]);
});

it("fails on a key that an input lacks", () => {
  expect(setOf({ inputs: [{ team: "shop" }], resources: [web] }).failure.place.path).toEqual(["spec", "resources", 0]);
});

it("refuses more inputs than the limit", () => {
  const many = Array.from({ length: 10_001 }, () => ({}));
  expect(() => setOf({ inputs: many, resources: [] })).toThrow(/set.yaml is over the limit of 10,000 rows/);
});
