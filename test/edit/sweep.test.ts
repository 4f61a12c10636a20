import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";
import { edited, refusal, snapshot } from "./support.ts";

const all = (target_node: string, old: string, replacement: string, more = {}) => ({
  target_node,
  action: "REPLACE_TEXT" as const,
  old,
  new: replacement,
  all: true,
  ...more,
});
const regex = { regex: true };

test("a folder, a glob, a file and a symbol each bound it, and undo takes all of it back", async () => {
  const files = { "src/a.py": "def f():\n    return 11\n\nB = 11\n", "src/b.md": "11 11\n", "c.md": "11\n" };
  const project = createProject(files);
  const targets = {
    ".": "5 matches in 3 files",
    src: "4 matches in 2 files",
    "*.md": "3 matches in 2 files",
    "src/a.py": "2 matches in 1 file",
    f: "1 match in 1 file",
  };
  for (const [target, tally] of Object.entries(targets)) {
    const { report } = await project.pleat.patch({ patches: [all(target, "11", "12")] });
    expect(report).toEqual([`Complete: ${tally}.`]);
    expect(Object.values(snapshot(project.root)).join().match(/12/g)).toHaveLength(parseInt(tally));
    expect(await project.pleat.patch({ patches: [{ action: "UNDO" }] })).toMatchObject({ status: "undone" });
    expect(snapshot(project.root)).toEqual(files);
  }
});

test.each([
  ["aaaa", all("a.txt", "aa", "$&"), "$&$&"],
  [
    "a=1\r\nb=2\r\n",
    all("a.txt", "^(\\w)=(?<v>.*)$", "$<v> ${1}0 $$ ${x}", regex),
    "1 a0 $ ${x}\r\n2 b0 $ ${x}\r\n",
  ],
  ["a\r\nb\r\n", all("a.txt", "a\\nb", "$&\nc", regex), "a\r\nb\r\nc\r\n"],
  ["a\n\nb\n", all("a.txt", "^", "> ", regex), "> a\n> \n> b\n"],
  ["a1 b\n", all("a.txt", "a(\\d)", "$1", { ...regex, all: false }), "1 b\n"],
])("%j with %j", async (before, patch, after) => {
  expect(await edited("a.txt", before, patch)).toBe(after);
});

test.each([
  [all(".", "none", ""), "TEXT_NOT_FOUND"],
  [all("a.txt", "a", "", { ...regex, all: false }), "TEXT_NOT_UNIQUE"],
  [all(".", "(", "", regex), "INVALID_INPUT"],
  [all(".", "(a)", "$2", regex), "INVALID_INPUT"],
  [all(".", "(a)", "\\1", regex), "INVALID_INPUT"],
  [all("b.py", "[^']'$", "'", regex), "INVALID_INPUT"],
  [all(".", "", "a"), "INVALID_INPUT"],
  [all(".", "a", "b", { based_on_content_hash: "0x0" }), "INVALID_INPUT"],
  [all(".", "a", "("), "PARSE_ERROR"],
  [all("../*", "a", "b"), "PATH_OUTSIDE_REPOSITORY"],
  [all(".", "(a+)+b", "", regex), "LIMIT_EXCEEDED"],
])("%j is refused", async (patch, code) => {
  const files = { "a.txt": "a".repeat(60), "b.py": "a = '😀'\n" };
  expect(await refusal(files, patch)).toMatchObject({ code });
});

test.each([
  all(".", "tax(1)", "tax(2)"),
  { target_node: ".", action: "REWRITE" as const, old: "tax(1)", new: "tax(2)" },
])(
  "$action leaves frozen, protected and restricted matches, says so, and tells nothing of restricted text",
  async (patch) => {
    const replies = [];
    for (const secret of ["tax(1)", "abc(7)"]) {
      const before = `from b import tax\n\n# @ai:freeze\ndef f():\n    return tax(1)\n\n# @ai:restrict\ndef g():\n    return ${secret}\n\nH = tax(1)\n`;
      const project = createProject({
        "a.py": before,
        "b.py": "def tax(n):\n    return n\n",
        ".env": `A=${secret}\n`,
        ".claude/hook.py": "tax(1)\n",
      });
      const { report } = await project.pleat.patch({ patches: [patch] });
      expect(project.read("a.py")).toBe(before.replace("H = tax(1)", "H = tax(2)"));
      const again = await failureOf(project.pleat.patch({ patches: [{ ...patch, target_node: "a.py" }] }));
      const guess = await failureOf(project.pleat.patch({ patches: [{ ...patch, old: "abc(7)" }] }));
      replies.push([report, again.code, guess.code, guess.message]);
    }
    expect(replies[0]).toEqual(replies[1]);
    expect(replies[0]).toEqual([
      [
        "Replaced 1 match in 1 file.",
        "Not changed (protected; ask the user): .claude/hook.py:1",
        "Not changed (frozen; ask the user): a.py:5",
        "Not searched (restricted): .env a.py:7-9",
      ],
      "FROZEN_NODE_REJECTED",
      "TEXT_NOT_FOUND",
      expect.stringContaining("Not searched (restricted): .env a.py:7-9"),
    ]);
  },
);
