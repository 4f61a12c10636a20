import { accessSync } from "node:fs";
import { tmpdir } from "node:os";
import { builtFile, packageVersion } from "../../base/installation.ts";
import { loadTokenCounter } from "../../base/tokens.ts";
import { serverAvailability } from "../../compilers/availability.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import { sqliteVersion } from "../../store/health.ts";
import { sqliteDriver } from "../../store/sqlite.ts";
import { readGit } from "../../workspace/git.ts";
import { type Diagnosis, REINSTALL, examine, failure, ok, warning } from "./diagnosis.ts";

export async function examineInstallation(): Promise<Diagnosis[]> {
  return [
    examineNode(),
    ...(await examine("pleat", REINSTALL, async () => {
      accessSync(builtFile("worker.cjs"));
      await loadTokenCounter();
      return ok("pleat", `${packageVersion()} at ${builtFile("pleat.js")}`);
    })),
    ...(await examine("sqlite", `Use Node 22.16 or later. Or: ${REINSTALL}`, () =>
      ok("sqlite", `${sqliteVersion()} with FTS5, from ${sqliteDriver().name}`),
    )),
    ...(await examineParsers()),
    examineServers(),
    examineGit(),
  ];
}

function examineNode(): Diagnosis {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major > 20 || (major === 20 && minor >= 19)
    ? ok("node", process.versions.node)
    : failure("node", `${process.versions.node} is too old`, "Install Node 20.19 or later.");
}

async function examineParsers(): Promise<Diagnosis[]> {
  const working: string[] = [];
  const failures: Diagnosis[] = [];
  for (const language of LANGUAGES) {
    const found = await examine(`parser: ${language.id}`, REINSTALL, async () => {
      // Parsing would set V8 to optimise every grammar's lexer, and the process would wait for that.
      await language.loadExtractor();
      working.push(language.id);
      return [];
    });
    failures.push(...found);
  }
  return [...(working.length > 0 ? [ok("parsers", working.join(", "))] : []), ...failures];
}

function examineServers(): Diagnosis {
  const servers = serverAvailability();
  const lacking = servers.find(({ isOurs, problem }) => isOurs && problem !== undefined);
  if (lacking) return warning("language servers", `${lacking.name} ${lacking.problem}`, REINSTALL);
  const names = (isFound: boolean): string =>
    servers.flatMap(({ name, problem }) => ((problem === undefined) === isFound ? name : [])).join(", ");
  return ok("language servers", names(true) + (names(false) && `; not on the PATH: ${names(false)}`));
}

function examineGit(): Diagnosis {
  const version = readGit(tmpdir(), ["version"])?.toString().trim();
  return version
    ? ok("git", version.replace("git version ", ""))
    : warning("git", "not found", "Install git, which check needs to tell what a change broke.");
}
