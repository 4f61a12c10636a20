import { join } from "node:path";
import { connectMcp } from "../support/mcp.ts";
import { type Files, createProject, scratchFolder } from "../support/project.ts";

export const SHRINKER_PROJECT = `
  //- package.json
  {"name": "calc", "type": "module"}
  //- src/calc.js
  import { writeFileSync } from "node:fs";

  export function add(a, b) {
    return a + b;
  }

  export class Calculator {
    add(a, b) {
      return add(a, b);
    }

    save(path) {
      if (!path) throw new TypeError("no path");
      writeFileSync(path, String(this.add(1, 2)));
    }
  }
  //- src/main.js
  import { add } from "./calc.js";

  export function main() {
    return add(1, 2);
  }
  //- test/calc.test.js
  import { test } from "node:test";
  import { add } from "../src/calc.js";

  test("adds", () => {
    if (add(1, 2) !== 3) throw new Error("wrong sum");
  });
`;

/** A server that stands in its home directory, which is no project, with one repository bound as "calc". */
export async function openShrinker(files: Files = SHRINKER_PROJECT, env: Record<string, string> = {}) {
  const [home, workspace] = [scratchFolder(), scratchFolder()];
  const project = createProject(files, join(workspace, "calc"));
  const server = await connectMcp(home, {
    args: ["--toolset", "shrinker"],
    env: { HOME: home, USERPROFILE: home, CODE_SHRINKER_ALLOWED_ROOTS: workspace, ...env },
  });
  const repository_id = "calc";
  const at = (path: string) => join(project.root, path);
  const scan = await server.json("project.scan", { repository_id, path: project.root });
  const create = (task: object, more: object = {}) =>
    server.json("context.create", { repository_id, task, targetFile: at("src/calc.js"), ...more });
  /** The text of a call that must fail with `isError`. */
  const failure = async (name: string, input: object) => {
    const result = await server.call(name, input);
    if (!result.isError) throw new Error(`${name} did not fail: ${result.text}`);
    return result.text;
  };
  return { ...server, project, home, workspace, repository_id, at, scan, create, failure };
}
