import { expect, test } from "vitest";
import { ancestorsOf, isInside, joinPath, leavesRoot } from "../../src/tree/paths.js";

test("joins to clean paths, with . for the root", () => {
  expect(joinPath("./apps/", "../base/")).toBe("base");
  expect(joinPath("apps", "..")).toBe(".");
  expect(joinPath(".", "./apps/././web", "./.hidden")).toBe("apps/web/.hidden");
  expect(joinPath("/apps")).toBe("apps");
});

test("tells a path above the root from a name that starts with dots", () => {
  expect(leavesRoot(joinPath("apps", "../.."))).toBe(true);
  expect(leavesRoot("..data")).toBe(false);
});

test("a sibling with the same prefix is not inside", () => {
  expect(isInside("apps-old/web", "apps")).toBe(false);
  expect(isInside("apps/web", "apps")).toBe(true);
});

test("lists ancestors nearest first", () => {
  expect(ancestorsOf("apps/web/service.yaml")).toEqual(["apps/web", "apps", "."]);
});
