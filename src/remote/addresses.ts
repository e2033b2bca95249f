import { BlockList, isIP } from "node:net";

/** Link-local ranges, the clouds' metadata services outside them, and what is no single host. */
const FORBIDDEN = [
  ...["169.254.0.0/16", "fe80::/10"],
  ...["100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32", "fd00:ec2::/32", "fd20:ce::254/128"],
  ...["fd00:c1::a9fe:a9fe/128", "fd00:a9fe:a9fe::1/128", "fd00:42::42/128"],
  ...["0.0.0.0/8", "224.0.0.0/3", "::/128", "ff00::/8"],
];
const LOOPBACK = ["127.0.0.0/8", "::1/128"];
const PRIVATE = [
  ...LOOPBACK,
  ...["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15"],
  ...["fc00::/7", "fec0::/10", "64:ff9b:1::/48"],
];

/** Behind a proxy these are never resolved here, so their addresses would go unchecked. */
const METADATA_NAME = /^(metadata|instance-data)(\.goog|\..*\.internal)?\.?$/;

const isForbidden = within(FORBIDDEN);
const isPrivate = within(PRIVATE);
const isLoopbackAddress = within(LOOPBACK);

/** A host's name, without brackets, and what it resolves to. That is nothing if only a proxy can resolve it. */
export interface RequestTarget {
  readonly hostname: string;
  readonly addresses: readonly string[];
}

/** Why a host may not be contacted, as a clause. `referrer` sent us there: by a redirect, an index or a token realm. */
export function refusal(to: RequestTarget, referrer?: RequestTarget): string | undefined {
  if (METADATA_NAME.test(to.hostname) || to.addresses.some(isForbidden)) {
    return `${to.hostname} is a link-local, metadata or reserved address, which is never contacted`;
  }
  if (referrer && referrer.hostname !== to.hostname && !isWhollyPrivate(referrer) && to.addresses.some(isPrivate)) {
    return `the public host ${referrer.hostname} leads to the private address ${to.hostname}`;
  }
  return undefined;
}

export function isWhollyPrivate({ addresses }: RequestTarget): boolean {
  return addresses.length > 0 && addresses.every(isPrivate);
}

export function isLoopback({ addresses }: RequestTarget): boolean {
  return addresses.length > 0 && addresses.every(isLoopbackAddress);
}

/** An IPv4 range also holds its spellings in IPv6: mapped (which `BlockList` knows), NAT64 and 6to4. */
function within(ranges: readonly string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const [address = "", bits] of ranges.map((range) => range.split("/"))) {
    list.addSubnet(address, Number(bits), familyOf(address));
    if (familyOf(address) === "ipv6") continue;
    const hex = Buffer.from(address.split(".").map(Number)).toString("hex");
    list.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), "ipv6");
    list.addSubnet(`2002:${hex.slice(0, 4)}:${hex.slice(4)}::`, 16 + Number(bits), "ipv6");
  }
  return (address) => list.check(address.replace(/%.*/, ""), familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 4 ? "ipv4" : "ipv6";
}
