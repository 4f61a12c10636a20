import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { apply, change, refusal, text } from "./support.ts";

const JSON_TEXT = '{\n  "a": 1,\n  "b": 2\n}\n';

test.each([
  ["package.json", JSON_TEXT, "1,", "1", 3],
  ["package.json", JSON_TEXT, "2", "2,", 4],
  ["package.json", JSON_TEXT, "2", "2 // two", 3],
  ["bom.JSON", `\uFEFF${JSON_TEXT}`, "2", "two", 3],
  ["deep.json", "[1]", "1", "[".repeat(50_000), 1],
  ["tsconfig.json", JSON_TEXT, "1,", "1", 3],
  ["commented.json", `// Mine.\n${JSON_TEXT}`, "1,", "1", 4],
  ["a.jsonc", JSON_TEXT, "}", "", 4],
  ["ci.yml", "a: 1\n---\nb: ${{ x }}\nc: 2\n", "c: 2", "b: ${{ y }}", 4],
  ["a.yaml", "a:\n  b: 1\n  c: 2\n", "  c", "\tc", 3],
  ["pyproject.toml", 'a = 1\nb = "x"\n', '"x"', "x", 2],
])("an edit that breaks %s is refused (%#)", async (path, before, old, replacement, line) => {
  const error = await refusal({ [path]: before }, text(path, old, replacement));
  expect(error).toMatchObject({ code: "PARSE_ERROR", path, line });
});

test.each([
  ["package.json", JSON_TEXT, "2", "[2]", []],
  ["web/tsconfig.build.json", JSON_TEXT, "2", "2, // two", []],
  [".vscode/tasks.json", JSON_TEXT, "2", "2, // two", []],
  ["commented.json", `// Mine.\n${JSON_TEXT}`, "2", "2,", []],
  ["broken.json", '{"a" 1,\n"b": 2}', "2", "3", ["broken.json still has a syntax error at line 1."]],
  ["mended.json", '{"a" 1}', " 1", ": 1", []],
  ["stack.yaml", "a: !Ref b\n---\nc: 1\n", "1", "!GetAtt d.e", []],
  ["pod.yaml", "a: 1\n", "1", "1\n{{- end }}", ["pod.yaml is a template, so it was not checked as YAML."]],
  ["big.toml", "a = 1\n", "1", "9223372036854775807", []],
])("an edit that %s can take is applied", async (path, before, old, replacement, notes) => {
  const project = createProject({ [path]: before });
  expect((await apply(project, text(path, old, replacement))).notes).toEqual(notes);
  expect(project.read(path)).toBe(before.replace(old, replacement));
});

test("a new data file must parse or be empty, and a set is judged as a whole", async () => {
  const project = createProject({ "a.json": JSON_TEXT });
  expect((await refusal(project, change("CREATE_FILE", "b.json", '{"a": 1,}'))).code).toBe("PARSE_ERROR");
  const patches = [text("a.json", "{", "[{"), text("a.json", "}", "}]"), change("CREATE_FILE", "b.json", "")];
  expect((await apply(project, ...patches)).status).toBe("applied");
});
