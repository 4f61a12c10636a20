// codegraph is the peer that the benchmarks compare with.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { npmPackages } from "./corpora.ts";

const PACKAGE = "@colbymchenry/codegraph";
export const CODEGRAPH_VERSION = "1.6.1";

export interface PeerCommand {
  command: string;
  env: NodeJS.ProcessEnv;
}

export interface PeerCall {
  path: string;
  /** The line on which the call expression starts, which in a chain is above the called name. */
  line: number;
  /** The called name as the peer read it, without what qualifies it. */
  name: string;
  target: { path: string; name: string; startLine: number; endLine: number };
}

let scratchHome: string | undefined;

/**
 * Installs the peer the first time. The environment keeps it off the network and out of the real home.
 * Never pass it `install` or `upgrade`, which change the settings of agents and download releases.
 */
export function codegraphCommand(): PeerCommand {
  const folder = npmPackages("codegraph", [`${PACKAGE}@${CODEGRAPH_VERSION}`]);
  if (scratchHome === undefined) {
    const home = (scratchHome = mkdtempSync(join(tmpdir(), "codegraph-home-")));
    process.on("exit", () => rmSync(home, { recursive: true, force: true }));
  }
  return {
    command: join(folder, "node_modules/.bin/codegraph"),
    env: {
      ...process.env,
      HOME: scratchHome,
      DO_NOT_TRACK: "1",
      CODEGRAPH_NO_UPDATE_CHECK: "1",
      CODEGRAPH_NO_DOWNLOAD: "1",
      CODEGRAPH_NO_DAEMON: "1",
      // It slows each start of Node 20, so timings leave it out on both sides.
      NODE_EXTRA_CA_CERTS: undefined,
    },
  };
}

/** Builds a new index in `root/.codegraph`, so `root` should be a copy. */
export function indexWithCodegraph(root: string): void {
  const { command, env } = codegraphCommand();
  rmSync(join(root, ".codegraph"), { recursive: true, force: true });
  execFileSync(command, ["init"], { cwd: root, env, stdio: ["ignore", "ignore", "inherit"] });
}

/**
 * The calls and constructions in the index that `indexWithCodegraph` built. The peer also files the step from
 * an interface's method to an implementation as a call; those have no call site, and are left out.
 */
export async function codegraphCalls(root: string): Promise<PeerCall[]> {
  const { DatabaseSync } = await import("node:sqlite").catch(() => import("@photostructure/sqlite"));
  const database = new DatabaseSync(join(root, ".codegraph/codegraph.db"), { readOnly: true });
  try {
    const rows = database
      .prepare(
        `SELECT caller.file_path AS path, edge.line, edge.metadata ->> 'refName' AS written,
                callee.file_path AS targetPath, callee.name, callee.start_line AS startLine, callee.end_line AS endLine
         FROM edges edge JOIN nodes caller ON caller.id = edge.source JOIN nodes callee ON callee.id = edge.target
         WHERE edge.kind IN ('calls', 'instantiates') AND edge.line IS NOT NULL
           AND edge.metadata ->> 'synthesizedBy' IS NOT 'interface-impl'`,
      )
      .all() as unknown as CallRow[];
    return rows.map(({ path, line, written, targetPath, name, startLine, endLine }) => ({
      path,
      line,
      name: written?.match(/[\p{L}\p{N}_$#]+$/u)?.[0] ?? name,
      target: { path: targetPath, name, startLine, endLine },
    }));
  } finally {
    database.close();
  }
}

interface CallRow extends Omit<PeerCall["target"], "path"> {
  path: string;
  line: number;
  written: string | null;
  targetPath: string;
}
