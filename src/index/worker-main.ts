import { workerData } from "node:worker_threads";
import { loadBundle } from "../base/bundle-loader.ts";

// Built as CommonJS, which starts sooner. A failure goes unhandled, which the pool sees as an error.
void loadBundle((workerData as { hostFlags: string[] }).hostFlags).runWorker();
