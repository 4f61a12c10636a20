import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, failureOf, runCli, scratchFolder } from "../support/project.ts";
import { SHOP } from "./shop.ts";

const TRACE = `Traceback (most recent call last):
  File "/app/shop/cart.py", line 17, in total
  File "/app/shop/tax.py", line 6, in vat_rate
    return RATES[country]
KeyError: 'uk'`;

// Spelled apart, so that this file is not restricted itself.
const DIRECTIVE = `# @ai${":"}secret`;
const VAULT = `${DIRECTIVE}\ndef signing_key():\n    return check("hunter2")\n\n\ndef key_length():\n    return len(signing_key())\n`;

test("a long log is cut to its failure", async () => {
  const noise = Array.from({ length: 5000 }, (_, index) => `\u001b[32mrequest ${index} served\u001b[0m`);
  const log = [...noise.slice(0, 2500), TRACE, ...noise.slice(2500)].join("\r\n");
  const { sources, evidence } = await createProject(SHOP).pleat.context({
    task: "it crashes",
    evidence: [log],
  });
  expect(sources[0]?.name).toBe("vat_rate");
  expect(evidence[0]?.text).toContain("KeyError: 'uk'");
  expect(evidence[0]?.text).not.toMatch(/request 1000 |\[32m/);
});

test("evidence comes from a file, standard input or an artifact", async () => {
  const { pleat, root } = createProject(SHOP);
  const outside = join(scratchFolder(), "run.log");
  writeFileSync(outside, TRACE);
  const { id = "" } = await pleat.artifact({ action: "put", content: TRACE });
  for (const given of [outside, "-", id.slice(0, 12)]) {
    const { stdout } = runCli(["context", "--evidence", given, "it crashes"], { cwd: root, input: TRACE });
    expect(stdout).toContain("KeyError: 'uk'");
    expect(stdout).toContain("def vat_rate(country):");
  }
  const missing = runCli(["context", "--evidence", "nothing.log", "x"], { cwd: root });
  expect([missing.status, missing.stderr]).toEqual([2, expect.stringContaining("no file nothing.log")]);
});

test("only the command line reads files", async () => {
  const { pleat, root, write } = createProject(SHOP);
  write({ "run.log": TRACE });
  const { evidence } = await pleat.context({ evidence: ["run.log", `file://${root}/run.log`] });
  expect(JSON.stringify(evidence)).not.toContain("KeyError");
});

test("an evidence file does not get round masking", () => {
  const { cli, root } = createProject({ "vault.py": VAULT, "vault.py.bak": VAULT, ".env": "KEY=hunter2\n" });
  const masked = cli("context", "--evidence", "vault.py", "key").stdout;
  expect(masked).toContain("def key_length");
  expect(masked).not.toContain("hunter2");
  if (process.platform !== "win32") symlinkSync(".env", join(root, "link.log"));
  for (const file of [".env", "vault.py.bak", ...(process.platform === "win32" ? [] : ["link.log"])])
    expect(JSON.parse(cli("context", "--evidence", file, "key", "--json").stdout).error.code).toBe(
      "ACCESS_RESTRICTED",
    );
});

test("evidence text does not get round masking", async () => {
  const { pleat } = createProject({ "vault.py": VAULT, ".env": "KEY=hunter2\n" });
  expect(await failureOf(pleat.context({ evidence: [VAULT] }))).toMatchObject({ code: "ACCESS_RESTRICTED" });
  const trace =
    '  File "/app/vault.py", line 3, in signing_key\n    return check("hunter2")\nValueError: hunter2';
  const packet = await pleat.context({ task: "signing_key fails", evidence: [trace, ".env:1:KEY=hunter2"] });
  expect(JSON.stringify(packet)).not.toContain("hunter2");
  expect(packet.evidence).toMatchObject([{ text: "vault.py:3", withheld: true }, { text: ".env:1" }]);
  expect(packet.contracts).toMatchObject([{ name: "signing_key", restricted: true, calls: [] }]);
  expect(packet.loss.entries).toContainEqual(
    expect.objectContaining({ target: "vault.py#signing_key", reason: "restricted" }),
  );
  expect(await failureOf(pleat.context({ targets: ["signing_key"] }))).toMatchObject({
    code: "ACCESS_RESTRICTED",
  });
});
