import { expect, test } from "vitest";
import { refusal } from "../../src/remote/addresses.js";
import { whyUnfetchable } from "../../src/remote/references.js";
import { isOwnRealm } from "../../src/remote/registry.js";
import { hostOf, matchesHost, mirrored } from "../../src/remote/urls.js";

// These are pure functions: nothing here opens a connection.
const at = (hostname, ...addresses) => ({ hostname, addresses });
const PUBLIC = at("charts.example.com", "203.0.113.7");

test.each([
  ...["169.254.169.254", "169.254.170.2", "fe80::1", "fe80::1%eth0", "fd00:ec2::254", "100.100.100.200"],
  ...["168.63.129.16", "::ffff:169.254.169.254", "::ffff:a9fe:a9fe", "64:ff9b::a9fe:a9fe", "2002:a9fe:a9fe::"],
  ...["0.0.0.0", "::", "224.0.0.1"],
])("%s is never contacted, whatever else its name resolves to", (address) => {
  expect(refusal(at("innocent.example.com", "203.0.113.7", address))).toMatch(/never contacted/);
});

test("a metadata service is refused by its name, which only a proxy may resolve", () => {
  for (const name of ["metadata.google.internal", "metadata.goog", "metadata", "instance-data.ec2.internal."]) {
    expect(refusal(at(name))).toMatch(/never contacted/);
  }
  expect(refusal(at("metadata.example.com"))).toBeUndefined();
});

test.each(["127.0.0.1", "::1", "10.1.2.3", "172.31.0.1", "192.168.1.1", "100.64.0.1", "fd12::1", "::ffff:10.0.0.1"])(
  "%s may be named by the repository or by a private host, but not by a public one",
  (address) => {
    const to = at("inside.example.com", address);
    expect([refusal(to), refusal(to, at("nexus.example.com", "10.0.0.2"))]).toEqual([undefined, undefined]);
    for (const referrer of [PUBLIC, at("proxied.example.com"), at("both.example.com", "10.0.0.2", "203.0.113.7")]) {
      expect(refusal(to, referrer)).toMatch(/leads to the private address inside.example.com/);
    }
  },
);

test("a public host may lead to another", () => {
  expect(refusal(at("cdn.example.net", "172.32.0.1", "2001:db8::1"), PUBLIC)).toBeUndefined();
});

test.each([
  ["https://Charts.Example.com:443/stable", "charts.example.com"],
  ["oci://GHCR.io/acme", "ghcr.io"],
  ["oci://127.0.0.1:5000/acme", "127.0.0.1:5000"],
  ["git@git.example.com:acme/fleet.git", "git.example.com"],
  ["ssh://git@git.example.com:22/acme", "git.example.com"],
  ["ssh://git@git.example.com:2222/acme", "git.example.com:2222"],
  ["https://good.example.com@bad.example.com/", "bad.example.com"],
  ["oci://0xA9.254.43518/acme", "169.254.169.254"],
  ["https://good.example.com\\@bad.example.com/", undefined],
  ["ssh://good.example.com#@bad.example.com/", undefined],
  ["ssh://bad.example.com%2F@good.example.com/", undefined],
  ["ssh://-oProxyCommand/acme", undefined],
  ["ssh://good.example.com/a@[bad.example.com]/b", undefined],
  ["ext::sh", undefined],
  ["file:///etc", undefined],
  ["https://${HOST}/charts", undefined],
])("the host of %s is %s", (url, host) => {
  expect(hostOf(url)).toBe(host);
});

test("fetch.allow names a host with its port, or the hosts below a domain", () => {
  const allows = (pattern) =>
    ["a.example.com", "a.example.com:8443", "badexample.com"].filter((it) => matchesHost(pattern, it));
  expect(allows("A.example.com")).toEqual(["a.example.com"]);
  expect(allows("a.example.com:8443")).toEqual(["a.example.com:8443"]);
  expect(allows("*.example.com")).toEqual(["a.example.com"]);
  expect(allows("*")).toHaveLength(3);
});

test("the longest prefix that ends at a slash chooses the mirror", () => {
  const mirrors = { "oci://ghcr.io": "oci://m.example.com/all/", "oci://ghcr.io/acme/": "oci://m.example.com/acme" };
  expect(mirrored("oci://ghcr.io/other/app", mirrors)).toBe("oci://m.example.com/all/other/app");
  expect(mirrored("oci://ghcr.io/acme", mirrors)).toBe("oci://m.example.com/acme");
  expect(mirrored("oci://ghcr.io.example.net/app", mirrors)).toBeUndefined();
});

test.each([
  ["git", "file:///srv/fleet"],
  ["git", "/srv/fleet"],
  ["git", "git://git.example.com/fleet"],
  ["git", "https://git.example.com/../../fleet"],
  ["git", "https://git.example.com/a%2F..%2f..%2Ffleet"],
  ["git", "git@git.example.com:../fleet"],
  ["chart", "s3://bucket/charts"],
  ["file", "ssh://git.example.com/file"],
])("a %s at %s is never fetched", (kind, url) => {
  expect(whyUnfetchable({ kind, url }, {})?.message).toMatch(/not valid|not supported/);
});

test.each([
  ["https://auth.docker.io/token", "https://registry-1.docker.io", true],
  ["https://gitlab.com/jwt/auth", "https://registry.gitlab.com", true],
  ["https://ghcr.io/token", "https://ghcr.io", true],
  ["http://ghcr.io/token", "https://ghcr.io", false],
  ["https://other.io/token", "https://ghcr.io", false],
  ["https://notgitlab.com/token", "https://registry.gitlab.com", false],
  ["https://11.0.0.1/token", "https://10.0.0.1", false],
])("the realm %s may see the login of %s: %s", (realm, registry, may) => {
  expect(isOwnRealm(new URL(realm), new URL(registry))).toBe(may);
});
