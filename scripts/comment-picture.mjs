// Draws the README's picture of the pull request comment. It needs cmark-gfm and chromium on the PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [WIDTH, HEIGHT] = [900, 1370];
const SOURCE = "sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}";

const cluster = (name) => `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: "https://git.example.com/platform/fleet.git"}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 10m, path: ./clusters/${name}, prune: true, ${SOURCE}}
`;

/** A wiki on two clusters. The chart's next version has a new key for its claim. */
const repository = (version, image, key) => ({
  ...Object.fromEntries(
    ["prod", "staging"].flatMap((name) => [
      [`clusters/${name}/flux-system/gotk-sync.yaml`, cluster(name)],
      [
        `clusters/${name}/apps.yaml`,
        cluster("").split("---\n")[1].replace("flux-system", "apps").replace("clusters/", "apps"),
      ],
    ]),
  ),
  "apps/wiki.yaml": `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: wiki, namespace: wiki}
spec:
  interval: 1h
  chart: {spec: {chart: ./charts/wiki, ${SOURCE}}}
  values:
    persistence: true
`,
  "charts/wiki/Chart.yaml": `apiVersion: v2\nname: wiki\nversion: ${version}\nappVersion: ${image}\n`,
  "charts/wiki/templates/claim.yaml": `{{- if .Values.${key} }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: pages}
spec: {resources: {requests: {storage: 20Gi}}}
{{- end }}
`,
  "charts/wiki/templates/wiki.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  template:
    spec:
      containers:
        - {name: wiki, image: "registry.example.com/wiki:{{ .Chart.AppVersion }}"}
`,
});

const STYLE = `body { margin: 16px; padding: 4px 20px; border: 1px solid #d1d9e0; border-radius: 6px; color: #1f2328;
    font: 14px/1.5 Liberation Sans, Helvetica, sans-serif }
  code { font: 12px/1.45 DejaVu Sans Mono, Menlo, monospace; background: #eff1f3; border-radius: 5px; padding: 2px 4px }
  pre { background: #f6f8fa; border-radius: 6px; padding: 12px } pre code { background: none; padding: 0 }
  h3, h4, p, ul, ol, pre { margin: 10px 0 } table { border-collapse: collapse }
  td, th { border: 1px solid #d1d9e0; padding: 5px 12px }
  ins, del { text-decoration: none } ins { background: #dafbe1; color: #116329 } del { background: #ffebe9; color: #82071e }`;

const directory = mkdtempSync(join(tmpdir(), "pictures-"));
try {
  const identity = ["-c", "user.name=example", "-c", "user.email=example@example.com", "-c", "commit.gpgsign=false"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: directory });
  git("init", "--quiet");
  for (const files of [repository("1.4.0", "2.4.0", "persistence"), repository("2.0.0", "2.5.1", "storage")]) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(directory, file)), { recursive: true });
      writeFileSync(join(directory, file), text);
    }
    git("add", ".");
    git("commit", "--quiet", "--message=Change");
  }
  const args = [resolve("dist/cli.js"), "--base", "HEAD^", "--format", "markdown"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: directory, encoding: "utf8" });
  if (status !== 1) throw new Error(`gitops-lint exited ${status}: ${stderr}`);

  const html = execFileSync("cmark-gfm", ["--unsafe", "--extension", "table"], { input: stdout, encoding: "utf8" })
    .replace("<details>", "<details open>")
    .replace(/^\+.*/gm, "<ins>$&</ins>")
    .replace(/^-.*/gm, "<del>$&</del>");
  const page = join(directory, "comment.html");
  writeFileSync(page, `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>${html}`);
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((it) => `--disable-${it}`);
  execFileSync(
    "chromium",
    [
      ...["--headless", "--no-first-run", "--hide-scrollbars", ...quiet],
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      `--user-data-dir=${join(directory, "profile")}`,
      `--window-size=${WIDTH},${HEIGHT}`,
      `--screenshot=${resolve("docs/images/comment.png")}`,
      pathToFileURL(page).href,
    ],
    { stdio: "ignore" },
  );
} finally {
  rmSync(directory, { recursive: true });
}
