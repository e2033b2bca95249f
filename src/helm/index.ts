export { buildChart } from "./build.js";
export { fileLayer, textLayer, unreadLayer } from "./layers.js";
export { CHART_OF_RELEASE, isHelmHook, releaseRendering } from "./release.js";
export { type ChartLocation, type ChartRequest, chartReference, parametersOf } from "./request.js";
export { parseSet, type SetMode, setLayer } from "./set.js";
export { layerOf, mergeLayers, mergeValues, placeOfValue } from "./values.js";
