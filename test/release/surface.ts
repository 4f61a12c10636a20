// What programs can rely on in a build of Pleat, as lists of facts that a later build may only add to.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const SHARED_BODY =
  "    total = 0\n    for item in items:\n        total += item.price * item.count + 1\n    return total\n";

export const SAMPLE = {
  "shop.py": `import os\n\nRATE = 2\n\nclass Base:\n    def total(self): ...\n\nclass Cart(Base):\n    def total(self):\n        """Adds up."""\n        if not self:\n            raise ValueError(os.getcwd())\n        return tax(1)\n\ndef tax(n):\n    return n * RATE\n\ndef guess(thing):\n    return thing.total()\n\ndef _unused(items):\n${SHARED_BODY}\ndef _twin(items):\n${SHARED_BODY}`,
  "test_shop.py": "from shop import Cart, tax\n\ndef test_total():\n    assert Cart().total() == tax(1)\n",
  "wrong.py": "import not_installed\nfrom shop import Cart\n\nCart().totl()\nnot_installed.go()\n",
  "vault.py": "# @ai:restrict\ndef locked():\n    return 1\n",
  "broken.py": "def (\n",
  "requirements.txt": "not_installed\n",
};

/** The one kind of fact that a later build may drop, and must not add. */
export const REQUIRED = " is required";

const edit = (patch: object) => JSON.stringify({ target_node: "tax", ...patch });

/** In order, on one copy of `SAMPLE`. */
const CALLS = [
  ["index"],
  ["status"],
  ["graph", "--level", "4", "--include-dependencies", "--include-fingerprints"],
  ["graph", "--budget", "200"],
  ["search", "total"],
  ["expand", "Cart.total", "shop.py:1-3"],
  ["expand", "total"],
  ["expand", "taxx"],
  ["refs", "Cart.total", "--depth", "2"],
  ["refs", "tax", "--format", "mermaid"],
  ["parse", "shop.py"],
  ["parse", "broken.py"],
  ["context", "the tax on a cart's total is wrong"],
  ["contracts", "shop.py"],
  ["check", "wrong.py", "broken.py"],
  ["check", "--symbol", "Cart.total"],
  ["check", "--api", "os.path.joinn"],
  ["libraries"],
  ["dead-code"],
  ["clones"],
  ["run", "--lang", "javascript", "console.log(1)"],
  ["artifact", "put", "--content", "a log", "--tag", "t"],
  ["artifact", "list"],
  ["artifact", "stats"],
  ["artifact", "gc"],
  ["patch", "--dry-run", edit({ old: "n * RATE", new: "RATE * n" })],
  ["patch", edit({ old: "n * RATE", new: "n * RAET" })],
  ["undo", "--list"],
  ["undo"],
  ["expand-and-patch", edit({ target_node: "Cart.total", action: "RENAME", value: "amount" })],
  ["expand-and-patch", edit({ action: "DELETE_NODE" })],
  ["patch-batch", edit({ target_node: "Cart", old: "absent", new: "" })],
  ["stats"],
  ["doctor"],
  ["init", "--dry-run", "--client", "claude"],
];

export function sampleProject(root: string, dist: string) {
  for (const [path, text] of Object.entries(SAMPLE)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const env = { ...process.env, HOME: join(root, ".home"), USERPROFILE: join(root, ".home") };
  const run = (args: string[], input?: string) =>
    spawnSync(process.execPath, [join(dist, "pleat.js"), ...args], {
      cwd: root,
      env,
      input,
      encoding: "utf8",
    });
  return { run, json: (...args: string[]) => JSON.parse(run([...args, "--json"]).stdout) };
}

export async function surfaceOf(dist: string, root: string): Promise<Record<string, string[]>> {
  const { run } = sampleProject(root, dist);
  execFileSync("git", ["init", "-q", root]);
  const surface: Record<string, string[]> = {};

  for (const [, verb] of run(["--help"]).stdout.matchAll(/^ {2}(?!help)([a-z][a-z-]*) /gm)) {
    const flags = run([verb, "--help"]).stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)( <)?/gm);
    surface[`verb ${verb}`] = [...flags].map(([, flag, value]) => `${flag}${value ? " VALUE" : ""}`);
  }

  for (const toolset of ["core", "salc", "shrinker", "honest"]) {
    const request = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n';
    const { result } = JSON.parse(run(["serve", "--allow-run", "--toolset", toolset], request).stdout);
    for (const { name, inputSchema } of result.tools)
      surface[`tool ${toolset} ${name}`] = argumentsOf(inputSchema, "");
  }

  for (const args of CALLS) {
    const { status, stdout } = run([...args, "--json"]);
    surface[`json ${args.join(" ")}`] = [`exit ${status}`, ...new Set(fieldsOf(JSON.parse(stdout), ""))];
  }

  const library = await import(pathToFileURL(join(dist, "index.js")).href);
  const project = library.openProject({ root });
  const declarations = readFileSync(join(dist, "types/index.d.ts"), "utf8");
  const types = declarations.matchAll(/^export (?:type|interface|type \{|\{ type) (\w+)/gm);
  surface.library = [
    ...Object.keys(library),
    ...[...types].map(([, name]) => `type ${name}`),
    ...Object.keys(library.LIMITS).map((key) => `LIMITS.${key}`),
    ...Object.keys(project).map((key) => `project.${key}`),
    ...Object.keys(project.text).map((key) => `project.text.${key}`),
  ];
  await project.close();
  const errors = /type ErrorCode =([^;]*)/.exec(readFileSync(join(dist, "types/base/errors.d.ts"), "utf8"));
  surface["error codes"] = errors![1].match(/[A-Z_]+/g)!;
  return surface;
}

function argumentsOf(schema, at: string): string[] {
  const properties = Object.entries(schema.properties ?? {});
  return [
    ...(at ? [`${at}: ${schema.type}`] : []),
    ...(schema.enum ?? []).map((value) => `${at} = ${value}`),
    ...(schema.items ? argumentsOf(schema.items, `${at}[]`) : []),
    ...(schema.required ?? []).map((key) => `${at}.${key}${REQUIRED}`),
    ...properties.flatMap(([key, each]) => argumentsOf(each, `${at}.${key}`)),
  ];
}

function fieldsOf(value: unknown, at: string): string[] {
  if (Array.isArray(value)) return [`${at}: array`, ...value.flatMap((each) => fieldsOf(each, `${at}[]`))];
  if (value === null) return [];
  if (typeof value !== "object") return [`${at}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, each]) =>
    fieldsOf(each, `${at}.${at.endsWith(".operations") ? "*" : key}`),
  );
}
