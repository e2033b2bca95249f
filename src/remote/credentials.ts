import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { unescape as decode } from "node:querystring";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { listAt, mappingAt, remember, stringAt, type Value, valueAt } from "../util/index.js";
import { hostOf, parseUrl, withoutEndSlash } from "./urls.js";

export interface Login {
  readonly username: string;
  readonly password: string;
}

/** Docker's helpers give this user name to an OAuth refresh token. */
export const TOKEN_USER = "<token>";
const DOCKER_HUB = "registry-1.docker.io";
const DOCKER_HUB_SERVER = "https://index.docker.io/v1/";
const HELPER_MS = 30_000;

export function basicAuthorization({ username, password }: Login): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
}

/** The user's logins, from where Helm, Docker and curl keep them. Each is for one host, and stays in memory. */
export class Credentials {
  readonly #texts = new Map<string, string>();
  readonly #registries = new Map<string, Promise<Login | undefined>>();

  constructor(private readonly env = process.env) {}

  forUrl(url: URL): Login | undefined {
    if (url.username) return { username: decode(url.username), password: decode(url.password) };
    return this.#ofHelmRepository(url) ?? this.#ofNetrc(url.hostname);
  }

  /** Helm's own login comes before Docker's, as in Helm's `registry.NewClient`. */
  forRegistry(url: URL): Promise<Login | undefined> {
    const { HELM_REGISTRY_CONFIG, DOCKER_CONFIG } = this.env;
    const ofHelm = HELM_REGISTRY_CONFIG || join(this.#helmHome(), "registry", "config.json");
    const ofDocker = join(DOCKER_CONFIG || join(this.#home(), ".docker"), "config.json");
    return remember(this.#registries, url.host, async () => {
      const login = (await this.#ofDockerConfig(ofHelm, url.host)) ?? (await this.#ofDockerConfig(ofDocker, url.host));
      return login ?? this.forUrl(url);
    });
  }

  /** One host can hold several repositories, so the one that the URL lies in comes first. */
  #ofHelmRepository(url: URL): Login | undefined {
    const file = this.env.HELM_REPOSITORY_CONFIG || join(this.#helmHome(), "repositories.yaml");
    const logins = listAt(parsed(this.#text(file)), "repositories").flatMap((entry) => {
      const [address = "", username, password = ""] = ["url", "username", "password"].map((key) =>
        stringAt(entry, key),
      );
      const at = parseUrl(address);
      return username && at?.origin === url.origin ? { path: withoutEndSlash(at.pathname), username, password } : [];
    });
    logins.sort((a, b) => b.path.length - a.path.length);
    return logins.find(({ path }) => url.pathname.startsWith(`${path}/`)) ?? logins.at(-1);
  }

  /** The `default` entry is never used, since it would go to any host that a repository names. */
  #ofNetrc(hostname: string): Login | undefined {
    const text = this.#text(this.env.NETRC || join(this.#home(), ".netrc")).replace(/^\s*#.*/gm, "");
    const entries: Record<string, string>[] = [];
    const field = /(?<!\S)(?:default(?!\S)|(machine|login|password|account)\s+(?:"((?:\\.|[^"\\])*)"|(\S+)))/g;
    for (const [, key = "machine", quoted, plain = ""] of text.matchAll(field)) {
      if (key === "machine") entries.push({});
      Object.assign(entries.at(-1) ?? {}, { [key]: quoted?.replace(/\\(.)/g, "$1") ?? plain });
    }
    const entry = entries.find(({ machine }) => machine?.toLowerCase() === hostname);
    return entry && { username: entry.login ?? "", password: entry.password ?? "" };
  }

  async #ofDockerConfig(file: string, host: string): Promise<Login | undefined> {
    const config = parsed(this.#text(file));
    const serverIn = (table: string): string | undefined =>
      Object.keys(mappingAt(config, table) ?? {}).find((server) => registryOf(server) === host);
    const server = serverIn("credHelpers") ?? serverIn("auths") ?? (host === DOCKER_HUB ? DOCKER_HUB_SERVER : host);
    const helper = stringAt(config, "credHelpers", server) ?? stringAt(config, "credsStore");
    const stored = helper ? await this.#ofHelper(helper, server) : undefined;
    return stored ?? loginOfAuth(valueAt(config, "auths", serverIn("auths") ?? ""));
  }

  /** A helper that is missing or knows no login leaves the request anonymous. */
  #ofHelper(helper: string, server: string): Promise<Login | undefined> {
    return new Promise((settle) => {
      const options = { env: this.env, timeout: HELPER_MS, windowsHide: true };
      const { stdin } = execFile(`docker-credential-${helper}`, ["get"], options, (error, stdout) => {
        const [username = "", password] = ["Username", "Secret"].map((key) => stringAt(parsed(stdout), key));
        settle(!error && password ? { username, password } : undefined);
      });
      stdin?.on("error", () => undefined).end(server);
    });
  }

  #home(): string {
    return this.env.HOME || homedir();
  }

  /** Helm's `helmpath.ConfigPath`. */
  #helmHome(): string {
    const { HELM_CONFIG_HOME, XDG_CONFIG_HOME, APPDATA } = this.env;
    const usual = process.platform === "darwin" ? join("Library", "Preferences") : ".config";
    return HELM_CONFIG_HOME || join(XDG_CONFIG_HOME || APPDATA || join(this.#home(), usual), "helm");
  }

  #text(file: string): string {
    return remember(this.#texts, file, () => {
      try {
        return new TextDecoder().decode(readFileSync(file));
      } catch {
        return "";
      }
    });
  }
}

/** The host that serves a registry's API. Docker's config spells a registry with or without a scheme. */
export function registryOf(server: string): string | undefined {
  const host = hostOf(server.includes("://") ? server : `oci://${server}`);
  return host === "docker.io" || host === "index.docker.io" ? DOCKER_HUB : host;
}

function loginOfAuth(entry: Value | undefined): Login | undefined {
  const token = stringAt(entry, "identitytoken");
  if (token) return { username: TOKEN_USER, password: token };
  const pair = /^([^:]*):(.*)$/s.exec(Buffer.from(stringAt(entry, "auth") ?? "", "base64").toString());
  const [username, password = ""] = pair?.slice(1) ?? ["username", "password"].map((key) => stringAt(entry, key));
  return username ? { username, password } : undefined;
}

/** A parser's message quotes the text, which here is secret. */
function parsed(text: string): Value | undefined {
  try {
    return load(text, { schema: FAILSAFE_SCHEMA }) as Value;
  } catch {
    return undefined;
  }
}
