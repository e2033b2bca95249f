import { compareVersions, parseConstraint, parseVersion, type Version } from "../../util/index.js";
import { asString, ExecError, type GoValue, type Library, Struct } from "../data.js";

/** Sprig's semantic versions. */
export const VERSIONS: Library = {
  semver: (text) => versionObject(text),
  semverCompare(constraint, text) {
    this.spend(asString(constraint).length * 10);
    const meets = parseConstraint(asString(constraint));
    return meets ? meets(versionOf(text)) : new ExecError("improper version constraint");
  },
};

function versionObject(text: GoValue): Struct {
  const version = versionOf(text);
  const { numbers, prerelease: Prerelease, metadata: Metadata } = version;
  const [Major, Minor, Patch] = numbers;
  const normal = numbers.join(".") + (Prerelease && `-${Prerelease}`) + (Metadata && `+${Metadata}`);
  const order = (other: GoValue): number =>
    compareVersions(version, versionOf(other instanceof Struct ? other.text : null));
  const methods: Library = {
    Compare: (other) => BigInt(order(other)),
    Equal: (other) => order(other) === 0,
    LessThan: (other) => order(other) < 0,
    LessThanEqual: (other) => order(other) <= 0,
    GreaterThan: (other) => order(other) > 0,
    GreaterThanEqual: (other) => order(other) >= 0,
    IncMajor: () => versionObject(`${Major + 1n}.0.0`),
    IncMinor: () => versionObject(`${Major}.${Minor + 1n}.0`),
    IncPatch: () => versionObject(`${Major}.${Minor}.${Prerelease ? Patch : Patch + 1n}`),
  };
  return Struct.of({ Major, Minor, Patch, Prerelease, Metadata, Original: text, String: normal }, normal, methods);
}

function versionOf(text: GoValue): Version {
  const version = parseVersion(asString(text));
  if (!version) throw new ExecError("invalid semantic version");
  return version;
}
