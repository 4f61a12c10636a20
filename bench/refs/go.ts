import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached, run } from "../support/corpora.ts";
import type { CallOracle, OracleCall } from "./oracle.ts";

/** Every call in the `go` corpus. The answer is cached, so `root` must be that corpus or a fresh copy of it. */
export const goCalls: CallOracle = (root) => {
  const program = fileURLToPath(new URL("go.go", import.meta.url));
  const folder = cached(`calls-${run("go", ["env", "GOVERSION"]).trim()}`, (partial) =>
    writeFileSync(join(partial, "calls.json"), run("go", ["run", program, root])),
  );
  return Promise.resolve(JSON.parse(readFileSync(join(folder, "calls.json"), "utf8")) as OracleCall[]);
};
