import { loadBundle } from "../base/bundle-loader.ts";

await loadBundle().runWorker();
