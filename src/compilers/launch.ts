import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { PleatError } from "../base/errors.ts";
import { directoryOf } from "../base/paths.ts";
import { findExecutable } from "../base/processes.ts";
import { isReadable } from "../index/source-text.ts";
import type { IndexView } from "../index/view.ts";
import { languageOfPath } from "../languages/registry.ts";
import { relativeToRoot } from "../workspace/containment.ts";
import { type Launch, ServerFailure } from "./client.ts";
import type { Server, Surroundings } from "./servers.ts";

/** MCP clients commonly give up on a call after a minute. */
const DEFAULT_SECONDS = 40;
const MAX_SECONDS = 86_400;

/** How long a server may take in all. With 0, none is started. */
export function allowedSeconds(): number {
  const given = process.env.PLEAT_SERVER_SECONDS;
  const seconds = given ? Number(given) : DEFAULT_SECONDS;
  if (seconds >= 0) return Math.min(seconds, MAX_SECONDS);
  throw new PleatError("INVALID_INPUT", `PLEAT_SERVER_SECONDS must be a number of seconds, not "${given}".`);
}

/** A file's text with spaces for its restricted parts, which no parser could read otherwise. */
export function blankedText(view: IndexView, path: string): string {
  const { text, masked } = view.source(path);
  return masked.length > 0 ? text.replaceAll("\u2588", " ") : text;
}

export function prepareLaunch(
  view: IndexView,
  server: Server,
  scratch: string,
  libraryPath: readonly string[],
): Launch {
  // Under `npx` or an activated environment, the PATH leads into the project.
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && relativeToRoot(view.root, folder) === undefined);
  const surroundings: Surroundings = {
    scratch,
    libraryPath,
    find(name) {
      const program = findExecutable([name], folders);
      return program && relativeToRoot(view.root, program) === undefined ? program : undefined;
    },
  };
  const argv = server.command(surroundings);
  if (typeof argv === "string") throw new ServerFailure(argv);
  // Windows spells it Path, and would keep either of two.
  const inherited = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
  const env = {
    ...Object.fromEntries(inherited),
    PATH: folders.join(delimiter),
    TMPDIR: scratch,
    ...server.environment?.(surroundings),
  };
  const root = server.copy ? copySources(view, server, join(scratch, "project")) : view.root;
  return { server, argv, cwd: scratch, env, root };
}

export async function libraryPathOf(view: IndexView, path: string): Promise<readonly string[]> {
  const { withEnvironments } = await import("../libraries/environments.ts");
  const rules = await languageOfPath(path)?.loadCheckRules?.();
  return withEnvironments(view, ({ state }) =>
    Promise.resolve(rules?.openLibraries(rules.environmentOf(path, state), state).searchPath ?? []),
  );
}

function copySources(view: IndexView, server: Server, copy: string): string {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), text);
  };
  const roots = new Set<string>();
  for (const { path } of view.files.all.filter(isReadable)) {
    const isSource = knows(server, path);
    if (isSource || server.copy?.manifests?.test(path)) write(path, blankedText(view, path));
    const packageName = isSource ? view.outline(path)?.module.packageName : undefined;
    const [folder, inner] = [
      `/${directoryOf(path)}`,
      packageName ? `/${packageName.replaceAll(".", "/")}` : "",
    ];
    if (isSource && folder.endsWith(inner)) roots.add(folder.slice(1, folder.length - inner.length));
  }
  for (const [path, text] of Object.entries(server.copy?.added?.([...roots]) ?? {})) write(path, text);
  return copy;
}

export function knows(server: Server, path: string): boolean {
  return server.languages.includes(languageOfPath(path)?.id ?? "");
}
