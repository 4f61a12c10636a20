import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { type Given, apply, change, text } from "./support.ts";

const SOURCE = `package a

const base = 10

const (
	Red = base + iota
	Green
	_
	Blue
	Fixed = 7
	Same
	Last = iota
)

const (
	Name = "iota"
	Gap  = "gap"
	Echo
	Own = 1
)

const (
	A, B = iota, 0
	C, D
)
`;

async function notesOf(source: string, ...patches: Given[]) {
  return (await apply(createProject({ "a.go": source }), ...patches)).notes;
}

test.each([
  ["a deletion", change("DELETE_NODE", "Green"), "Blue, Last"],
  ["an insertion before", change("INSERT_BEFORE", "Green", "Amber"), "Green, Blue, Last"],
  ["an insertion after", change("INSERT_AFTER", "Fixed", "Other = 8"), "Same, Last"],
  ["the loss of a repeated value", change("DELETE_NODE", "Gap"), "Echo"],
  ["a quoted edit", text("a.go", "\tC, D", "\tE, F\n\tC, D"), "C"],
  ["a new first value", text("Red", "base + iota", "iota"), "Green, Blue"],
])("%s names the constants whose values change with it", async (_, patch, names) => {
  expect(await notesOf(SOURCE, patch)).toEqual([
    expect.stringContaining(`changes the value of ${names} in a.go`),
  ]);
});

test.each([
  ["adding a last member", change("INSERT_AFTER", "Last", "More")],
  ["deleting a last member", change("DELETE_NODE", "Last")],
  ["moving members without iota", change("INSERT_BEFORE", "Name", "First = 0")],
  ["renaming what a value uses", change("RENAME", "base", "start")],
])("%s changes no other value", async (_, patch) => {
  expect(await notesOf(SOURCE, patch)).toEqual([]);
});

test("a right guess at a restricted value that is repeated gets the same note as a wrong one", async () => {
  const source = 'package a\n\nconst (\n\tOpen = 1\n\t// @ai:secret\n\tKey = "abc"\n\tCopy\n)\n';
  const guess = (value: string) => notesOf(source, change("INSERT_BEFORE", "Copy", `Guess = "${value}"`));
  expect(await guess("abc")).toContainEqual(expect.stringContaining("value of Copy"));
  expect(await guess("abd")).toEqual(await guess("abc"));
});
