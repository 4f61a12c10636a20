import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";
import { ENCODINGS, describeEachLanguage, withDirective } from "./support.ts";

describeEachLanguage((fixture) => {
  const { path, source, symbols, subject, subjectSource } = fixture;
  const target_node = `${path}#${subject}`;
  const replaceNumber = (code: string) => ({
    patches: [{ target_node, action: "REPLACE_TEXT" as const, old: "4242", new: code }],
  });

  test.each(ENCODINGS)("replacing any symbol with itself changes no byte, with $name", async ({ encode }) => {
    const { pleat, read } = createProject({ [path]: encode(source) });
    for (const label of symbols) {
      const [node] = (await pleat.expand({ targets: [`${path}#${label}`] })).nodes;
      const { id, content_hash, source: value } = node!;
      await pleat.patch({
        patches: [{ target_node: id, action: "REPLACE_NODE", based_on_content_hash: content_hash, value }],
      });
      expect(read(path)).toBe(encode(source));
    }
  });

  test.each(ENCODINGS)("an edit leaves all other bytes, with $name", async ({ encode }) => {
    const { pleat, read } = createProject({ [path]: encode(source) });
    const value = subjectSource.replace("4242", "17");
    await pleat.expandAndPatch({ patches: [{ target_node, action: "REPLACE_NODE", value }] });
    expect(read(path)).toBe(encode(source.replace("4242", "17")));
  });

  test("an edit that breaks the syntax is refused", async () => {
    const { pleat, read } = createProject({ [path]: source });
    expect(await failureOf(pleat.patch(replaceNumber("(17")))).toMatchObject({ code: "PARSE_ERROR" });
    expect(read(path)).toBe(source);
  });

  test.each([
    ["@ai:freeze", "FROZEN_NODE_REJECTED"],
    ["@ai:restrict", "ACCESS_RESTRICTED"],
  ])("%s holds against edits", async (directive, code) => {
    const guarded = withDirective(fixture, directive);
    const { pleat, read } = createProject({ [path]: guarded });
    expect(await failureOf(pleat.patch(replaceNumber("17")))).toMatchObject({ code });
    const whole = { target_node: path, action: "REPLACE_NODE" as const, value: source };
    expect(await failureOf(pleat.expandAndPatch({ patches: [whole] }))).toMatchObject({ code });
    expect(read(path)).toBe(guarded);
  });
});
