import { workerData } from "node:worker_threads";
import { loadBundle } from "../base/bundle-loader.ts";

await loadBundle((workerData as { hostFlags: string[] }).hostFlags).runWorker();
