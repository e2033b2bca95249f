export { buildChart, unseenChart } from "./build.js";
export { isHelmHook } from "./hooks.js";
export { fileLayer, textLayer, unreadLayer } from "./layers.js";
export { chartArtifact } from "./locate.js";
export { maskApplied, maskRendered } from "./masking.js";
export { CHART_OF_RELEASE, releaseRendering } from "./release.js";
export { type ChartLocation, type ChartRequest, chartReference, HIDDEN_VALUE, parametersOf } from "./request.js";
export { parseSet, type SetMode, setLayer } from "./set.js";
export { layerOf, mergeLayers, mergeValues, placeOfValue } from "./values.js";
