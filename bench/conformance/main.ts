// Runs the MCP conformance suite against `pleat serve --transport http` on loopback. It needs Node 22.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtFile } from "../../src/base/installation.ts";
import { npmPackages } from "../support/corpora.ts";
import { printTable } from "../support/report.ts";

const SUITE = "@modelcontextprotocol/conformance";
// The others call the suite's own fixture tools, or need sessions, resources, prompts, logging or completion.
const APPLICABLE = ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"];

interface Check {
  readonly name: string;
  readonly status: "SUCCESS" | "FAILURE" | "WARNING" | "INFO" | "SKIPPED";
  readonly errorMessage?: string;
}

function runScenario(url: string, scenario: string, scratch: string): { passed: boolean; checks: Check[] } {
  const suite = join(npmPackages("conformance", [`${SUITE}@0.1.16`]), "node_modules", SUITE, "dist/index.js");
  const output = join(scratch, scenario);
  const args = [suite, "server", "--url", url, "--scenario", scenario, "--output-dir", output];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  process.stderr.write(stderr);
  const checks = readdirSync(output).flatMap(
    (folder) => JSON.parse(readFileSync(join(output, folder, "checks.json"), "utf8")) as Check[],
  );
  return {
    passed: status === 0 && checks.length > 0 && checks.every((check) => check.status === "SUCCESS"),
    checks,
  };
}

if (Number.parseInt(process.versions.node) < 22) throw new Error("The suite needs Node 22 or later.");
const scratch = mkdtempSync(join(tmpdir(), "pleat-conformance-"));
writeFileSync(join(scratch, "calc.py"), "def add(a, b):\n    return a + b\n");
const flags = ["--transport", "http", "--port", "0", "--json", "--project", scratch];
const server = spawn(process.execPath, [builtFile("pleat.js"), "serve", ...flags], {
  stdio: ["ignore", "pipe", "inherit"],
});
const ended = once(server, "close");
try {
  const { url } = JSON.parse(String((await once(server.stdout, "data"))[0])) as { url: string };
  const results = APPLICABLE.map((scenario) => ({ scenario, ...runScenario(url, scenario, scratch) }));
  printTable(
    results.map(({ scenario, passed, checks }) => ({
      Scenario: scenario,
      Result: passed ? "passed" : "FAILED",
      "Checks passed": checks.filter(({ status }) => status === "SUCCESS").length,
      Remarks: checks
        .filter(({ status }) => status !== "SUCCESS")
        .map(({ status, name, errorMessage }) => `${status} ${errorMessage ?? name}`)
        .join("; "),
    })),
  );
  if (!results.every(({ passed }) => passed)) process.exitCode = 1;
} finally {
  server.kill();
  await ended;
  rmSync(scratch, { recursive: true });
}
