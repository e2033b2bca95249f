import { type Engine, RunError } from "../model/index.js";

export const argocd: Engine = {
  name: "argocd",
  roots: () => [],
  owns: () => false,
  render: () => {
    throw new RunError("This engine renders nothing yet.");
  },
};
