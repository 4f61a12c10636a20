import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

test.each([
  ["Options.swift", "struct Options {\n  @Option() var name: String\n}\n"],
  ["Parse.swift", "func parse() throws(ParserError) -> Int { 1 }\n"],
  ["Quote.swift", 'let quote = #"\\""#\n'],
  ["build.ps1", "Task default -Depends Compile, Test\n"],
  ["jobs.sql", "create table :SCHEMA.jobs (id int);\n"],
])("%s is valid, though its grammar rejects it", async (path, text) => {
  const { pleat } = createProject({ [path]: text });
  await pleat.index({});
  expect(await pleat.status({})).toMatchObject({ files: 1, skipped: [] });
  expect(await pleat.text.graph({ overview: true })).toContain("not parsed: no source file");
});
