import { apiServer } from "./api-server.mjs";
import { argocd } from "./argocd.mjs";
import { flux, fluxOperator } from "./flux.mjs";
import { helmfile } from "./helmfile.mjs";

/**
 * What can play a scenario. Each `needs` files in the lab, can `start` on a fresh cluster, can `sync` a commit until
 * nothing more happens, and says what `troubleIn` the objects shows that a sync failed. It may `leave` a
 * scenario that has ended in a state that costs nothing.
 */
export const ENGINES = {
  "the API server": apiServer,
  Flux: flux,
  "Flux Operator": fluxOperator,
  "Argo CD": argocd,
  Helmfile: helmfile,
};
