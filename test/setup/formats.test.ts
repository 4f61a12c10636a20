import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clientsNamed } from "../../src/setup/clients.ts";
import { launchCommand } from "../../src/setup/launch.ts";
import { serverIn, withServer, withoutServer } from "../../src/setup/registration.ts";
import { withRules, withoutRules } from "../../src/setup/rules.ts";

const none = () => "";
const words = (project?: string) => [...launchCommand(), "serve", ...(project ? ["--project", project] : [])];

const CONFIGS = {
  cursor: [
    "",
    '{"theme":"dark"}',
    '{ "mcpServers": { "a": { "command": "a" } } }\n',
    '// top\n{\n\t"mcpServers": {\n\t\t// about a\n\t\t"a": {} // after a\n\t},\n\t"n": 12345678901234567890\n}\n',
    '{\n    "mcpServers": {\n        "a": {}, /* trailing */\n    },\n}',
    '{\n  "mcpServers": {\n    // none yet\n  }\n}\n',
  ],
  codex: [
    "",
    'model = "x" # mine',
    '# top\n[mcp_servers.a]\ncommand = "a"\n\n[other]\nwhen = 2026-01-01\nn = 9007199254740993\n',
    '[mcp_servers.pleated]\ncommand = "a"\n# last\n',
  ],
  hermes: [
    "",
    "# only a comment\n",
    "model: x # mine\nlist:\n- 010\n- yes",
    "mcp_servers: # all\n    # about a\n    a:\n        command: a\n# next\nother: 1\n",
    "mcp_servers: {a: {command: a}}\n",
    "mcp_servers: # none yet\nother: 1\n",
  ],
};

describe.each(Object.entries(CONFIGS))("the config of %s", (name, texts) => {
  const [client] = clientsNamed([name]);
  const styles = texts.flatMap((text) => [...new Set([text, text.replaceAll("\n", "\r\n")])]);

  test.each(styles)("%j takes the server, and gives it back to the byte", (text) => {
    const added = withServer(text, client, words("/a"), false);
    expect(serverIn(added, client)).toMatchObject({ args: [expect.anything(), "serve", "--project", "/a"] });
    if (text.includes("\r\n")) expect(added).not.toMatch(/(?<!\r)\n/);
    expect(withServer(added, client, words("/a"), false)).toBe(added);
    expect(withoutServer(withServer(added, client, words("/b"), false), client, false)).toBe(text);
  });

  test("any path stays text", () => {
    const path = fc.string({ unit: fc.constantFrom(...Array.from("a \"'\\#:[]{}$,\n\té🙂")), minLength: 1 });
    fc.assert(
      fc.property(path, (project) => {
        const added = withServer(texts[2], client, words(project), false);
        expect(serverIn(added, client)?.args).toContain(project);
        expect(withoutServer(added, client, false)).toBe(texts[2]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

test.each([
  [
    "cursor",
    '{"mcpServers": {\n  "a": {}, // about a\n  "pleat": {"command": "pleat", "args": ["serve", "--allow-run"], "env": {"K": "v"}},\n  // about b\n  "b": {}}}',
  ],
  [
    "codex",
    '# about a\n[mcp_servers."pleat"]\ncommand = "pleat"\nargs = [\n "serve",\n "--allow-run"]\n[mcp_servers.pleat.env]\nK = "v"\n\n# about b\n[mcp_servers.b]\n',
  ],
  [
    "hermes",
    "mcp_servers:\n  a: {} # about a\n  pleat:\n    command: pleat\n    args: [serve, --allow-run]\n    env:\n      K: v\n  # about b\n  b: {}\n",
  ],
])("updating %s keeps the user's flags, fields and comments", (name, text) => {
  const [client] = clientsNamed([name]);
  const updated = withServer(text, client, words(), false);
  expect(serverIn(updated, client)).toEqual({
    command: process.execPath,
    args: [expect.stringMatching(/pleat\.js$/), "serve", "--allow-run"],
    env: { K: "v" },
  });
  for (const result of [updated, withoutServer(text, client, false)])
    expect(result).toMatch(/about a[^]*about b/);
});

test.each(["mcp_servers: {}\nother: 1\n", "mcp_servers:\nother: 1\n", "mcp_servers: null # none\n"])(
  "an empty table in %j is filled",
  (text) => {
    const [hermes] = clientsNamed(["hermes"]);
    expect(serverIn(withServer(text, hermes, words("/a"), false), hermes)).toHaveProperty("command");
  },
);

test.each([
  ["cursor", '{\n"a": }', "line 2 is not valid JSON"],
  ["cursor", "[]", "JSON object"],
  ["cursor", '{"mcpServers": []}', "not a table"],
  ["cursor", '{"mcpServers": {}, "mcpServers": {}}', "given twice"],
  ["cursor", '{"mcpServers": {"pleat": {"url": "http://localhost/mcp"}}}', "--force"],
  ["codex", "a = 1\nb =", "line 2 is not valid TOML"],
  ["codex", 'mcp_servers = { a = { command = "a" } }', "cannot be edited safely"],
  ["hermes", "a: 1\n  b: [", "not valid YAML"],
])("%s refuses %j", (name, text, reason) => {
  expect(() => withServer(text, clientsNamed([name])[0], words(), false)).toThrow(reason);
});

test("the rules block leaves any text as it found it", () => {
  const file = { path: "CLAUDE.md" };
  fc.assert(
    fc.property(fc.array(fc.constantFrom("text", "\n", " ", "$&")), fc.boolean(), (parts, isCrlf) => {
      const text = parts.join("").replaceAll("\n", isCrlf ? "\r\n" : "\n");
      const added = withRules(text, file, none).replace("Read and edit", "Older words:");
      expect(added.startsWith(text)).toBe(true);
      expect(withRules(added, file, none)).toBe(withRules(text, file, none));
      expect(withoutRules(added, file)).toBe(text);
    }),
    { seed: 1 },
  );
});
