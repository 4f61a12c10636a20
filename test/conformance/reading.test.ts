import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { languageOfPath } from "../../src/languages/registry.ts";
import { SEPARATE_FILES } from "../../src/syntax/walker/language.ts";
import { createProject, failureOf, scratchFolder } from "../support/project.ts";
import { ENCODINGS, describeEachLanguage, otherFileOf, withDirective } from "./support.ts";

describeEachLanguage((fixture) => {
  const { path, source, symbols, subject, subjectSource } = fixture;
  const targets = symbols.map((label) => `${path}#${label}`);
  const target = `${path}#${subject}`;

  test("the file is valid, and has just the listed symbols", async () => {
    const { pleat } = createProject({ [path]: source });
    await pleat.index({});
    expect(await pleat.status({})).toMatchObject({ symbols: symbols.length, skipped: [] });
    const { nodes } = await pleat.expand({ targets });
    expect(new Set(nodes.map(({ id }) => id)).size).toBe(symbols.length);
  });

  test.each(ENCODINGS)("shown source is a slice of the file, with $name", async ({ encode }) => {
    const { pleat } = createProject({ [path]: encode(source) });
    const lines = encode(source).replace("\uFEFF", "").split("\n");
    for (const each of targets) {
      const [node] = (await pleat.expand({ targets: [each] })).nodes;
      const own = lines.slice(node!.start_line - 1, node!.end_line);
      expect(own.join("\n")).toContain(node!.source);
      expect(node!.source.split("\n")).toHaveLength(own.length);
      expect(node!.source).toBe(node!.source.trim());
      if (each === target) expect(node!.source.replaceAll("\r\n", "\n")).toBe(subjectSource);
    }
  });

  test("ids survive edits, new line endings and a move of the checkout", async () => {
    const project = createProject({ [path]: source });
    project.commit();
    const idsIn = async ({ pleat }: typeof project) =>
      (await pleat.expand({ targets })).nodes.map(({ id }) => id);
    const before = await idsIn(project);
    const moved = scratchFolder();
    cpSync(`${project.root}/.git`, `${moved}/.git`, { recursive: true });
    const edited = withDirective(fixture, "A remark.").replace("4242", "17").replaceAll("\n", "\r\n");
    project.write({ [path]: edited });
    expect(await idsIn(project)).toEqual(before);
    expect(await idsIn(createProject({ [path]: edited }, moved))).toEqual(before);
  });

  test("search and refs name the right symbols", async () => {
    const { pleat } = createProject({ [path]: source });
    expect(JSON.stringify(await pleat.search({ query: "4242" }))).toContain(subject);
    const { callers, references } = await pleat.refs({ target });
    expect((fixture.isNeverCalled ? references : callers).map(({ name }) => name)).toContain(fixture.caller);
  });

  test("a call from another file is found: certainly, where the language has module rules", async () => {
    const other = otherFileOf(fixture);
    const { pleat } = createProject({ ...fixture.manifests, [path]: source, [other.path]: other.source });
    const { callers, possible } = await pleat.refs({ target });
    const mustBeCertain =
      fixture.other !== undefined ||
      (!fixture.standsAlone && languageOfPath(path)!.modules !== SEPARATE_FILES);
    expect(mustBeCertain ? callers : [...callers, ...possible]).toContainEqual(
      expect.objectContaining({ name: other.caller, path: other.path }),
    );
  });

  test("a restricted body is in no reply, and its neighbours stay readable", async () => {
    const { pleat } = createProject({ [path]: withDirective(fixture, "@ai:restrict") });
    expect(await failureOf(pleat.expand({ targets: [target] }))).toMatchObject({ code: "ACCESS_RESTRICTED" });
    const replies = [
      await pleat.graph({ level: 3 }),
      await pleat.search({ query: "42{1}42", regex: true }),
      await pleat.expand({ targets: [path] }),
      await pleat.expand({ targets: [`${path}#${fixture.caller}`] }),
    ];
    expect(JSON.stringify(replies)).not.toMatch(/\b4242\b/);
    expect(JSON.stringify(replies[0])).toContain(subject.split(".").at(-1));
  });

  test("a broken file that holds a directive is withheld", async () => {
    const broken = withDirective(fixture, "@ai:restrict").replace(subjectSource, "$&\n) ] }");
    const { pleat } = createProject({ [path]: broken });
    expect(await failureOf(pleat.expand({ targets: [path] }))).toMatchObject({ code: "ACCESS_RESTRICTED" });
  });
});
