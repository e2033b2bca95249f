import { describe, expect, it } from "vitest";
import { ENCRYPTED, findings, release, releases } from "../engines/helmfile/support.js";

const SHARED = {
  "helmfile.yaml": releases(release("a", "secrets: [s.yaml]"), release("b", "secrets: [./s.yaml]")),
  "s.yaml": ENCRYPTED,
};
const check = (files) => findings({ ...SHARED, ...files }, "helmfile-shared-secrets-race");

describe("helmfile-shared-secrets-race", () => {
  it.each([
    [".github/workflows/cd.yaml", '          helmfile-version: "v0.25.1"'],
    ["Dockerfile", "ARG HELMFILE_VERSION=0.9.0"],
    ["Dockerfile", "ENV HELMFILE_VERSION v0.20.0"],
    ["Dockerfile", "FROM quay.io/roboll/helmfile:helm3-v0.20.0"],
    ["Makefile", "HELMFILE_VERSION ?= 0.20.0"],
    ["setup.sh", "curl -LO https://example.com/roboll/helmfile/releases/download/v0.20.0/helmfile_linux_amd64"],
    [".tool-versions", "helmfile 0.20.0"],
    ["mise.toml", '"aqua:helmfile/helmfile" = "0.20.0"'],
    [".config/mise/config.toml", 'helmfile = { version = "0.20.0" }'],
    ["install.sh", ': "${CI_HELMFILE_VERSION:=v0.20.0}"'],
    ["aqua.yaml", "- name: helmfile/helmfile@v0.20.0"],
  ])("reads the pin in %s: %s", (file, line) => {
    expect(check({ [file]: `\r\n${line}\r\n` })).toEqual([`error ${file}:2`]);
  });

  it.each([
    [".tool-versions", "helmfile 0.25.2"],
    [".tool-versions", "helmfile 0.100.0"],
    ["Makefile", "# docker pull quay.io/roboll/helmfile:v0.20.0"],
    ["README.md", "HELMFILE_VERSION=0.20.0"],
    ["helmfile.lock", "version: v0.20.0"],
    ["Dockerfile", "FROM registry.example.com/tools/helmfile:0.2.0"],
    ["providers.tf", 'helmfile = "0.14.1"'],
    ["cd.yaml", "- uses: helmfile/helmfile-action@v0.1.0"],
  ])("passes %s: %s", (file, line) => {
    expect(check({ [file]: `${line}\n` })).toEqual([]);
  });

  it("passes releases that are not synced together", () => {
    const files = {
      ".tool-versions": "helmfile 0.20.0\n",
      "helmfile.yaml": "helmfiles: [a.yaml, b.yaml]\n",
      "a.yaml": releases(release("a", "secrets: [s.yaml]")),
      "b.yaml": releases(release("b", "secrets: [s.yaml]"), release("c", "secrets: [s.yaml], installed: false")),
    };
    expect(check(files)).toEqual([]);
  });
});
