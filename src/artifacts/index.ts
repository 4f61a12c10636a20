import { join, resolve } from "node:path";
import type { StateDirectory } from "../workspace/state-directory.ts";
import { ArtifactStore } from "./store.ts";

/** The folder that the environment names, or else the project's own. */
export function artifactRoot(stateDirectory: StateDirectory): string {
  const configured = process.env.PLEAT_ARTIFACT_ROOT;
  return configured ? resolve(configured) : join(stateDirectory.path, "artifacts");
}

export function withArtifacts<T>(root: string, work: (store: ArtifactStore) => T): T {
  const store = new ArtifactStore(root);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

/** An artifact's verified text, by its id or a unique prefix, with or without `artifact:` before it. */
export function readArtifact(stateDirectory: StateDirectory, id: string): string {
  return withArtifacts(artifactRoot(stateDirectory), (store) => store.get(id).content);
}
