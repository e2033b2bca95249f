import { describe, expect, test, vi } from "vitest";
import {
  annotated,
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  kustomization,
} from "../support/manifests.js";
import { entriesOf, findingsOf, planOf, treeOf } from "../support/repository.js";
import { CLAIM, EDITOR, GUARD, OWNERS, wiki } from "../support/wiki.js";

const REMOVED = { "wiki/uploads.yaml": null };
const owner = (spec) => ({ [OWNERS]: fluxKustomization("wiki", "./wiki", spec) });

test.each([
  ["prunes", {}, {}, "delete certain"],
  ["does not prune", { prune: false }, { prune: false }, "orphan certain"],
  ["stops pruning in this change", {}, { prune: false }, "delete possible"],
  ["starts pruning in this change", { prune: false }, {}, "delete possible"],
  ["stays suspended", { suspend: true }, { suspend: true }, "delete manual"],
  ["is resumed", { suspend: true }, {}, "delete certain"],
])("a claim leaves an owner that %s", (_, before, after, entry) => {
  expect(entriesOf(planOf(wiki(before), { ...owner(after), ...REMOVED }))).toEqual([`${entry} ${CLAIM}`]);
});

test("what a resumed owner prunes is unchecked if it was suspended at every revision in reach", () => {
  const resumed = (...earlier) =>
    planOf(wiki({ suspend: true }), owner({}), { comparison: { ancestors: () => earlier.map((it) => treeOf(it)) } });
  expect(resumed(wiki({ suspend: true })).unchecked).toMatchObject([{ reason: "inventory" }]);
  expect(resumed(wiki({ suspend: true }), wiki()).unchecked).toEqual([]);
});

test("a guard counts as the base had it", () => {
  const base = { ...wiki(), "wiki/uploads.yaml": annotated(claim("wiki/uploads"), GUARD) };
  expect(entriesOf(planOf(base, REMOVED))).toEqual([`orphan certain ${CLAIM}`]);
});

test("an Application that would lose all its objects waits for a person", () => {
  const base = {
    "argo.yaml": application("wiki", "wiki"),
    "wiki/README.md": "",
    "wiki/uploads.yaml": claim("wiki/uploads"),
  };
  expect(entriesOf(planOf(base, REMOVED))).toEqual([`delete manual ${CLAIM}`]);
});

test("an Application that changes cluster leaves its objects on the old one", () => {
  const base = { "argo.yaml": application("wiki", "wiki"), "wiki/uploads.yaml": claim("wiki/uploads") };
  const moved = application("wiki", "wiki", { destination: { name: "edge" } });
  expect(entriesOf(planOf(base, { "argo.yaml": moved }))).toEqual([`orphan certain ${CLAIM}`]);
});

test("a new unknown may supply what seems to be gone, so its deletion is no error", () => {
  const base = { ...wiki(), "wiki/kustomization.yaml": kustomization(["editor.yaml", "uploads.yaml"]) };
  const result = planOf(base, {
    ...REMOVED,
    "wiki/kustomization.yaml": kustomization(["editor.yaml", "https://example.com/storage.yaml"]),
  });
  expect(entriesOf(result)).toEqual([`delete possible ${CLAIM}`]);
  expect(findingsOf(result)).toEqual(["warning change-deletes-data wiki/kustomization.yaml:3"]);
});

describe("a move between owners", () => {
  const moved = (from, to) => {
    const owners = [fluxKustomization("wiki", "./wiki", from), fluxKustomization("storage", "./storage", to)];
    const base = { ...wiki(), [OWNERS]: owners, "storage/limits.yaml": configMap("wiki/limits") };
    return entriesOf(planOf(base, { ...REMOVED, "storage/uploads.yaml": claim("wiki/uploads") }));
  };

  test("is a race", () => expect(moved({}, {})).toEqual([`delete possible ${CLAIM}`]));
  test("is safe if the old owner waits for the new", () => {
    expect(moved({ dependsOn: [{ name: "storage" }] }, {})).toEqual([`move certain ${CLAIM}`]);
  });
  test("always deletes if the new owner waits for the old", () => {
    expect(moved({}, { dependsOn: [{ name: "wiki" }] })).toEqual([`delete certain ${CLAIM}`]);
  });
});

describe("a directory that moves along with the owner's path", () => {
  const move = {
    [OWNERS]: fluxKustomization("wiki", "./handbook"),
    "wiki/editor.yaml": null,
    "wiki/uploads.yaml": null,
    "handbook/all.yaml": [deployment("wiki/editor"), claim("wiki/uploads")],
  };

  test("is safe if the old one vanishes", () => expect(entriesOf(planOf(wiki(), move))).toEqual([]));
  test("races if a README keeps the old one, which the old spec then finds empty", () => {
    expect(entriesOf(planOf(wiki(), { ...move, "wiki/README.md": "Moved." }))).toEqual([
      `delete possible ${EDITOR}`,
      `delete possible ${CLAIM}`,
    ]);
  });
});

test("a name that becomes a variable, in the commit that defines it, deletes nothing", () => {
  const edits = {
    ...owner({ postBuild: { substitute: { CLAIM: "uploads" } } }),
    "wiki/uploads.yaml": claim(`wiki/\${CLAIM}`),
  };
  expect(entriesOf(planOf(wiki(), edits))).toEqual([]);
});

describe("a broken build", () => {
  const BROKEN = { "wiki/notes.yaml": "just: text\n" };

  test("at the head hides neither its children nor what they prune", () => {
    const edits = { "clusters/prod/notes.yaml": "just: text\n", ...REMOVED };
    expect(entriesOf(planOf(wiki(), edits))).toEqual([`delete certain ${CLAIM}`]);
  });

  describe("at both revisions", () => {
    const base = { ...wiki(), "clusters/prod/notes.yaml": "just: text\n" };

    test("hides no prune by the children that it last applied", () => {
      const comparison = { ancestors: () => [treeOf(base), treeOf(wiki())] };
      const result = planOf(base, REMOVED, { comparison });
      expect(entriesOf(result)).toEqual([`delete certain ${CLAIM}`]);
      expect(findingsOf(result).filter((it) => it.includes("change-unchecked"))).toEqual([]);
    });

    test("does not apply the removal of a child", () => {
      const comparison = { ancestors: () => [treeOf(wiki())] };
      expect(entriesOf(planOf(base, { [OWNERS]: null }, { comparison }))).toEqual([]);
    });

    test("leaves a removal unchecked if no ancestor builds", () => {
      expect(findingsOf(planOf(base, REMOVED))).toEqual([
        "warning change-unchecked clusters/prod/flux-system/gotk-sync.yaml:13",
      ]);
    });

    test("and so if it is itself a child", () => {
      const nested = {
        ...base,
        "clusters/prod/notes.yaml": null,
        [OWNERS]: fluxKustomization("apps", "./apps"),
        "apps/wiki.yaml": wiki()[OWNERS],
        "apps/notes.yaml": "just: text\n",
      };
      expect(findingsOf(planOf(nested, REMOVED))).toEqual([`warning change-unchecked ${OWNERS}:2`]);
    });

    test("but not if it never built", () => {
      const comparison = { ancestors: () => [treeOf({ "README.md": "Hello\n" })] };
      expect(findingsOf(planOf(base, REMOVED, { comparison }))).toEqual([]);
    });

    test("does not bring back what it once applied", () => {
      const old = {
        ...wiki(),
        "clusters/prod/old.yaml": fluxKustomization("old", "./old"),
        "old/all.yaml": claim("wiki/uploads"),
      };
      const edits = { ...REMOVED, "docs/example.yaml": configMap("example") };
      const result = planOf({ ...old, "old/all.yaml": "just: text\n" }, edits, {
        comparison: { ancestors: () => [treeOf(old)] },
      });
      expect(entriesOf(result)).toEqual([`delete certain ${CLAIM}`]);
    });

    test("builds no ancestor for a change to what is no manifest", () => {
      const ancestors = vi.fn(() => []);
      planOf(base, { "README.md": "Hello\n", "Taskfile.yaml": "tasks: {}\n" }, { comparison: { ancestors } });
      expect(ancestors).not.toHaveBeenCalled();
    });
  });

  test("at the base has the inventory of the nearest ancestor that builds", () => {
    const base = { ...wiki(), ...BROKEN, ...REMOVED };
    const ancestors = () => [treeOf(base), treeOf(wiki())];
    expect(entriesOf(planOf(base, { "wiki/notes.yaml": null }, { comparison: { ancestors } }))).toEqual([
      `delete certain ${CLAIM}`,
    ]);
  });

  describe("with no such ancestor keeps the children that it renders again", () => {
    const old = application("wiki", "wiki");
    const base = {
      "setup/kustomization.yaml": kustomization(["root.yaml"]),
      "setup/root.yaml": application("root", "argo"),
      "argo/kustomization.yaml": kustomization(["apps.yaml", "gone.yaml"]),
      "argo/apps.yaml": old,
      "wiki/editor.yaml": deployment("wiki/editor"),
      "wiki/uploads.yaml": claim("wiki/uploads"),
    };
    const mend = { ...REMOVED, "argo/kustomization.yaml": kustomization(["apps.yaml"]) };
    const taker = { "argo/apps.yaml": [old, application("new", "new")], "new/all.yaml": claim("wiki/uploads") };

    test.each([
      ["a removal", {}, "certain"],
      ["a move to a new owner", taker, "possible"],
      ["a late end to pruning", { "argo/apps.yaml": application("wiki", "wiki", { syncPolicy: {} }) }, "possible"],
    ])("through %s", (_, edits, certainty) => {
      expect(entriesOf(planOf(base, { ...mend, ...edits }))).toEqual([`delete ${certainty} ${CLAIM}`]);
    });
  });

  test("with no such ancestor is said to be unchecked", () => {
    const result = planOf({ ...wiki(), ...BROKEN }, { "wiki/notes.yaml": null });
    expect(findingsOf(result)).toEqual([`warning change-unchecked ${OWNERS}:8`]);
  });
});

test("a root that is known only by its build is still reported when a change breaks that", () => {
  const [source, root] = bootstrap()["clusters/prod/flux-system/gotk-sync.yaml"];
  const patches = [{ patch: JSON.stringify(root) }];
  const base = {
    "common/sync.yaml": [source, fluxKustomization("flux-system", "./unset")],
    "clusters/prod/kustomization.yaml": kustomization(["../../common/sync.yaml"], { patches }),
  };
  const broken = kustomization(["../../common/sync.yaml", "gone.yaml"], { patches });
  const result = planOf(base, { "clusters/prod/kustomization.yaml": broken });
  expect(findingsOf(result)).toEqual(["error build-failure clusters/prod/kustomization.yaml:5"]);
});
