// Scenarios share one cluster. `$ID` in a name keeps them apart, and `$REPO` is each one's own repository.
import yaml from "js-yaml";

export function namespace(metadata = {}) {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name: "$ID", ...metadata } };
}

export function settings(name = "settings", data = { colour: "green" }) {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data };
}

export function claim(name = "data", metadata = {}, spec = {}) {
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name, ...metadata },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
  };
}

export function deployment(name = "web") {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: `registry.example.com/${name}:1` }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** A CRD that takes any fields. */
export function definition(group, kind, version = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1alpha1", served: true, storage: true, schema, ...version }],
    },
  };
}

/** Two pods, each with a claim. They start together, since neither ever becomes ready. */
export function statefulSet(name = "logs", spec = {}) {
  const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: claim().spec }];
  const fields = { replicas: 2, serviceName: name, podManagementPolicy: "Parallel", volumeClaimTemplates };
  return withFields(deployment(name), { kind: "StatefulSet", spec: { ...fields, ...spec } });
}

/** A copy with further fields, merged at every depth but for lists. */
export function withFields(base, fields) {
  const isMapping = (value) => value?.constructor === Object;
  if (!isMapping(base) || !isMapping(fields)) return fields;
  const merged = Object.entries(fields).map(([key, value]) => [key, withFields(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

/** A chart whose claim is optional, and whose objects are named after the release. */
export function chart(directory, { name = "store", version = "1.0.0", keep = false } = {}) {
  const annotations = keep ? { "helm.sh/resource-policy": "keep" } : undefined;
  const data = claim("{{ .Release.Name }}-data", { annotations }, { storageClassName: "{{ .Values.class }}" });
  return {
    [`${directory}/Chart.yaml`]: { apiVersion: "v2", name, version },
    [`${directory}/values.yaml`]: { persistence: true, class: "slow", colour: "green" },
    [`${directory}/templates/settings.yaml`]: settings("{{ .Release.Name }}-settings", {
      colour: "{{ .Values.colour }}",
    }),
    [`${directory}/templates/data.yaml`]: `{{- if .Values.persistence }}\n${yaml.dump(data, { skipInvalid: true })}{{- end }}\n`,
  };
}
