import { LimitError } from "../util/errors.js";

/** Bounds on untrusted input, far above what real repositories reach. */
export const LIMITS = {
  fileBytes: { most: 64 * 1024 * 1024, unit: "bytes in a file" },
  files: { most: 500_000, unit: "files" },
  yamlDepth: { most: 100, unit: "levels of YAML nesting" },
  overlayDepth: { most: 100, unit: "levels of overlays" },
  ownerDepth: { most: 100, unit: "levels of owners" },
  owners: { most: 50_000, unit: "owners" },
  yamlNodes: { most: 2_000_000, unit: "YAML nodes with aliases expanded" },
  buildVisits: { most: 100_000, unit: "directory visits in a build" },
  buildObjects: { most: 100_000, unit: "objects in a build" },
  objectText: { most: 16 * 1024 * 1024, unit: "characters in an object that grows by copies" },
  templateSteps: { most: 5_000_000, unit: "steps in a template" },
  templateDepth: { most: 200, unit: "levels of nesting in a template" },
  templateText: { most: 8 * 1024 * 1024, unit: "characters from a template" },
  generatorRows: { most: 10_000, unit: "rows from a generator" },
  archiveBytes: { most: 100 * 1024 * 1024, unit: "unpacked bytes" },
  archiveFiles: { most: 100_000, unit: "files" },
  chartSteps: { most: 50_000_000, unit: "steps in a chart" },
  chartDepth: { most: 600, unit: "levels of nesting in a chart" },
  chartFiles: { most: 50_000, unit: "files in a chart" },
  chartBytes: { most: 100 * 1024 * 1024, unit: "bytes in a chart" },
  subcharts: { most: 1000, unit: "subcharts" },
  chartNodes: { most: 2_000_000, unit: "YAML nodes from a chart" },
  runChartSteps: { most: 2_000_000_000, unit: "steps in all charts" },
  runChartNodes: { most: 20_000_000, unit: "YAML nodes from all charts" },
  runArchiveBytes: { most: 1024 * 1024 * 1024, unit: "unpacked bytes in all chart archives" },
} as const;

export function enforceLimit(limit: keyof typeof LIMITS, amount: number, file: string): void {
  const { most, unit } = LIMITS[limit];
  if (amount > most) throw new LimitError(`${file} is over the limit of ${most.toLocaleString("en")} ${unit}.`);
}
