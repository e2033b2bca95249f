import {
  asInt,
  asString,
  Dict,
  DOUBT,
  type GoValue,
  HIDDEN,
  type Library,
  LOOKUP,
  markLines,
  RANDOM,
  Struct,
  type Taint,
  type TemplateFunction,
  UnknownValue,
} from "../../gotemplate/engine.js";

/** Taints a guess, and tells the running templates that they now have stand-ins. */
export type StandInMaker = (guess: GoValue, taint: Taint) => GoValue;

/** A whole `${VAR}` or hidden template may become anything. SOPS encrypts no empty string, but it does encrypt `false` and `0`. */
const MAY_BE_EMPTY = /^(?:\$\{[^}]*\}|\{\{…\}\}|ENC\[.*,type:(?:bool|int|float)\])$/;

/** Marks a string among a chart's values whose real value is not known. The result is only for `renderChart`. */
export function standIn(text: string): string {
  // Braces would start a map in YAML, and an action in `tpl`.
  return markLines(text.replaceAll("{{…}}", "${…}"), MAY_BE_EMPTY.test(text) ? HIDDEN | DOUBT : HIDDEN);
}

/** Go's reference time, 2 January 2006. Any layout prints it as the layout itself. */
const UNIX_TIME = 1136214245n;
const formatTime = (layout: GoValue): string => asString(layout).replace(/Z07(?::?00)?/, "Z");

/** The functions whose result does not follow from their arguments. Each gives the same guess on every call. */
export function standInFunctions(make: StandInMaker, hasCluster: boolean): Library {
  const random = (guess: GoValue): GoValue => make(guess, RANDOM);
  const repeated = (letter: string): TemplateFunction =>
    function (count) {
      this.allowText(asInt(count));
      return asInt(count) > 0 ? random(letter.repeat(asInt(count))) : "";
    };
  const certificate = (): GoValue => Struct.of({ Cert: random("generated-certificate"), Key: random("generated-key") });
  const time = (): Struct => {
    const methods: Library = {
      Format: (layout) => formatTime(layout),
      UTC: time,
      Local: time,
      Add: time,
      AddDate: time,
    };
    const fields = { Unix: UNIX_TIME, UnixMilli: UNIX_TIME * 1000n, UnixNano: UNIX_TIME * 10n ** 9n, Year: 2006n };
    return Struct.of(fields, "2006-01-02 15:04:05 +0000 UTC", methods);
  };
  // A fixed time is printed in the zone of the machine, which is not known but does not vary.
  const date: TemplateFunction = (...[layout, when]) =>
    make(formatTime(layout), typeof when === "bigint" ? HIDDEN : RANDOM);
  const each = (names: string, run: TemplateFunction): Library =>
    Object.fromEntries(names.split(" ").map((name) => [name, run]));
  return {
    lookup: (_api, _kind, _namespace, _name) => (hasCluster ? make(new Dict(), LOOKUP) : new Dict()),
    ...each("randAlphaNum randAlpha randAscii", repeated("x")),
    randNumeric: repeated("1"),
    randBytes(count) {
      this.allowText(asInt(count));
      return random(Buffer.alloc(Math.max(0, asInt(count)), "x").toString("base64"));
    },
    randInt: (least, _most) => random(least),
    shuffle: (text) => random(asString(text)),
    uuidv4: () => random("aaaaaaaa-aaaa-4aaa-aaaa-aaaaaaaaaaaa"),
    ...each("bcrypt encryptAES genPrivateKey", () => random("generated")),
    htpasswd: (user, _password) => random(`${asString(user)}:generated`),
    ...each(
      "genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey",
      certificate,
    ),
    buildCustomCert: (...pair) => {
      const [Cert, Key] = pair.map((text) => Buffer.from(asString(text), "base64").toString());
      return Struct.of({ Cert, Key });
    },
    ...each("derivePassword decryptAES", () => make("derived", HIDDEN)),
    now: () => random(time()),
    ...each("dateModify date_modify mustDateModify must_date_modify", (_change, when) => when),
    ...each("date dateInZone date_in_zone", date),
    ...each("htmlDate htmlDateInZone", () => random("2006-01-02")),
    unixEpoch: (_when) => String(UNIX_TIME),
    ago: (_when) => random("0s"),
    ...each("toDate mustToDate", () => make(time(), HIDDEN)),
    duration: (seconds) => durationText(seconds),
    durationRound: (span) => (typeof span === "string" ? roundedDuration(span) : new UnknownValue("durationRound")),
  };
}

function durationText(given: GoValue): string {
  const seconds = typeof given === "bigint" || (typeof given === "string" && /^\d+$/.test(given)) ? Number(given) : 0;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}h` : ""}${hours || minutes ? `${minutes}m` : ""}${seconds % 60}s`;
}

const SECONDS: Readonly<Record<string, number>> = { y: 365 * 86400, mo: 30 * 86400, d: 86400, h: 3600, m: 60, s: 1 };

/** The count of the largest unit that the duration exceeds. */
function roundedDuration(text: string): GoValue {
  if (!/^-?(?:\d+[hms])+$/.test(text)) return new UnknownValue("durationRound");
  const parts = [...text.matchAll(/(\d+)(.)/g)];
  const seconds = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0), 0);
  const [unit, size] = Object.entries(SECONDS).find(([, each]) => seconds > each) ?? [];
  return size ? `${Math.floor(seconds / size)}${unit}` : "0s";
}
