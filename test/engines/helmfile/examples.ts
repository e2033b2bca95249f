import { lines, release, releases } from "./support.js";

/** Repositories that helmfile can read with nothing from outside, each with its releases as `namespace/name@cluster`. */
export const EXAMPLES: Record<string, [Record<string, string>, string[]]> = {
  "a directory of helmfiles": [
    { "helmfile.d/20-b.yml": releases(release("b")), "helmfile.d/10-a.yaml.gotmpl": releases(release("a")) },
    ["apps/a@helmfile", "apps/b@helmfile"],
  ],
  "a later part replaces the releases": [
    { "helmfile.yaml": `${releases(release("dropped"))}---\n${releases(release("a"))}` },
    ["apps/a@helmfile"],
  ],
  "a base adds to them": [
    {
      "helmfile.yaml": lines("bases: [parts/base.yaml]", "releases:", release("b")),
      "parts/base.yaml": lines("helmDefaults: { kubeContext: east }", "releases:", release("a")),
    },
    ["apps/a@east", "apps/b@east"],
  ],
  "the order of kube contexts and namespaces": [
    {
      "helmfile.yaml": "helmfiles: [sub/*.yaml]\n",
      "sub/a.yaml": lines("kubeContext: top", "namespace: forced", "releases:", release("a", "kubeContext: own")),
      "sub/b.yaml": lines(
        "environments: { default: { kubeContext: env } }",
        "---",
        "helmDefaults: { kubeContext: defaults }",
        "releases:",
        release("b"),
        release("c", "kubeContext: own"),
      ),
    },
    ["forced/a@top", "apps/b@defaults", "apps/c@own"],
  ],
  "environments, their values and conditions": [
    {
      "helmfile.yaml.gotmpl": lines(
        "values: [{ shards: 1, extra: { enabled: false }, zone: z }]",
        "environments:",
        "  dev: {}",
        "  live: { values: [env/*.yaml.gotmpl] }",
        "---",
        "releases:",
        "{{- range $n := until .Values.shards }}",
        "  - name: db-{{ $n }}",
        '    namespace: {{ $.Values | get "team.name" "none" }}-{{ $.Values.zone }}',
        "    chart: c/db",
        "{{- end }}",
        release("extra", "condition: extra.enabled"),
        release("debug", 'installed: {{ eq .Environment.Name "dev" }}'),
      ),
      "env/live.yaml.gotmpl": lines("shards: 2", "extra: { enabled: true }", "team: { name: {{ .Environment.Name }} }"),
    },
    [
      ...["none-z/db-0@helmfile:dev", "apps/debug@helmfile:dev"],
      ...["live-z/db-0@helmfile:live", "live-z/db-1@helmfile:live", "apps/extra@helmfile:live"],
    ],
  ],
  "release templates, by inherit and by merge key": [
    {
      "helmfile.yaml": lines(
        "templates:",
        "  base: &base { chart: c/x, namespace: '{{ .Release.Name }}-ns' }",
        "  team: { inherit: [{ template: base }], namespace: team }",
        "  gone: { installedTemplate: '{{ ne .Release.Name \"d\" }}' }",
        "releases:",
        "  - { name: a, inherit: [{ template: base }] }",
        "  - { name: b, inherit: [{ template: team }] }",
        "  - { name: c, <<: *base }",
        "  - { name: d, inherit: [{ template: base }, { template: gone }] }",
      ),
    },
    ["a-ns/a@helmfile", "team/b@helmfile", "c-ns/c@helmfile"],
  ],
  "the spellings of false, and an inherited true that beats them": [
    {
      "helmfile.yaml": lines(
        "templates: { kept: { installed: true }, gone: { installed: false } }",
        "releases:",
        release("a", "installed: n"),
        release("b", "installed: false, inherit: [{ template: kept }]"),
        release("c", "inherit: [{ template: gone }]"),
        release("d", "installed: true, inherit: [{ template: gone }]"),
        release("e", "inherit: [{ template: gone }]"),
      ),
    },
    ["apps/b@helmfile", "apps/d@helmfile", "apps/e@helmfile"],
  ],
  "a null overrides within one list of values, but not across layers": [
    {
      "helmfile.yaml.gotmpl": lines(
        "values: [{ a: true, list: [x, w] }]",
        "environments: { default: { values: [{ a: null, b: true, c: true, list: [null, z] }, { b: null }] } }",
        "---",
        "environments: { default: { values: [{ c: null }] } }",
        "---",
        "releases:",
        "{{ range $name := list `a` `b` `c` }}{{ if index $.Values $name }}",
        release("'{{ $name }}'"),
        "{{ end }}{{ end }}",
        release("'{{ join `-` .Values.list }}'"),
      ),
    },
    ["apps/a@helmfile", "apps/c@helmfile", "apps/x-z@helmfile"],
  ],
  "sub-helmfiles with values and selectors": [
    {
      "helmfile.yaml": lines(
        "helmfiles:",
        "  - { path: tenant/apps.yaml.gotmpl, values: [{ tenant: red }], selectors: [tier=web] }",
        "  - { path: tenant/apps.yaml.gotmpl, values: [blue.yaml], selectors: ['tier!=web,name=db'] }",
      ),
      "blue.yaml": "tenant: blue\n",
      "tenant/apps.yaml.gotmpl": lines(
        "releases:",
        "  - { name: web, namespace: {{ .Values.tenant }}, chart: c/web, labels: { tier: web } }",
        "  - { name: db, namespace: {{ .Values.tenant }}, chart: c/db }",
      ),
    },
    ["red/web@helmfile", "blue/db@helmfile"],
  ],
  "a sub-helmfile takes part only in the environments that it knows": [
    {
      "helmfile.yaml": lines("environments: { live: {} }", "---", "helmfiles: [sub/a.yaml, sub/b.yaml]"),
      "sub/a.yaml": lines("environments: { live: {} }", "---", "releases:", release("a")),
      "sub/b.yaml": releases(release("b")),
    },
    ["apps/a@helmfile", "apps/b@helmfile", "apps/a@helmfile:live"],
  ],
  "names that older YAML takes for booleans": [
    { "helmfile.yaml": releases(release("n"), release("off"), release("gone", "installed: no")) },
    ["apps/n@helmfile", "apps/off@helmfile"],
  ],
  "releases that all come from another file": [
    {
      "helmfile.yaml.gotmpl": lines("values: [{ app: a }]", "---", '{{ tpl (readFile "list.gotmpl") . }}'),
      "list.gotmpl": releases(release("{{ .Values.app }}")),
    },
    ["apps/a@helmfile"],
  ],
  "files that a template reads": [
    {
      "helmfile.yaml.gotmpl": lines(
        "releases:",
        '{{- range readFile "apps.yaml" | fromYaml | get "apps" }}',
        '{{- if isFile (printf "%s/values.yaml" .) }}',
        '{{ include "entry" . | indent 2 }}',
        "{{- end }}{{ end }}",
      ),
      "_helpers.tpl": '{{ define "entry" }}- { name: {{ . }}, namespace: apps, chart: c/x }{{ end }}',
      "apps.yaml": "apps: [a, b]\n",
      "b/values.yaml": "{}\n",
    },
    ["apps/b@helmfile"],
  ],
};
