// What Windows and macOS do differently, as far as any system can be made to do it.
import fs, { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { replaceFile } from "../src/base/files.ts";
import { apply, change, snapshot, text } from "./edit/support.ts";
import { createProject, failureOf, runCli, scratchFolder } from "./support/project.ts";

const onPosix = test.skipIf(process.platform === "win32");

function pretendWindows() {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
}

/** Renames over `path` fail, as they do on Windows while a program has it open. */
function holdOpen(path: string, times: number) {
  const rename = fs.renameSync;
  const spy = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    if (to === path && times-- > 0) throw Object.assign(new Error("EPERM"), { code: "EPERM" });
    rename(from, to);
  });
  onTestFinished(() => spy.mockRestore());
}

async function windowsProject(files: Record<string, string>) {
  const project = createProject(files);
  // Loads what the patches need for the real platform.
  await apply(project, change("CREATE_FILE", "first.txt", "first\n"));
  await project.pleat.undo();
  pretendWindows();
  return project;
}

test("a patch waits for a file that is open, and changes nothing if it stays so", async () => {
  const before = { "a.txt": "old\n", "b.txt": "old\n" };
  const project = await windowsProject(before);
  const patches = [text("a.txt", "old", "new"), text("b.txt", "old", "new")];
  holdOpen(join(project.root, "b.txt"), 12);
  expect(await failureOf(apply(project, ...patches))).toMatchObject({
    code: "IO_ERROR",
    message: expect.stringMatching(/another program may have .*b\.txt open\. Nothing was changed/),
  });
  expect(snapshot(project.root)).toEqual(before);
  await apply(project, ...patches);
  expect(snapshot(project.root)).toEqual({ "a.txt": "new\n", "b.txt": "new\n" });
});

test("a client's config is replaced once it is closed", () => {
  const path = join(scratchFolder(), "mcp.json");
  writeFileSync(path, "old");
  pretendWindows();
  holdOpen(path, 2);
  replaceFile(path, "new", undefined);
  expect(readFileSync(path, "utf8")).toBe("new");
});

test("no file gets a name that Windows reserves", async () => {
  const project = await windowsProject({ "a.txt": "a\n" });
  for (const path of ["aux.txt", "src/NUL", "com1/a.txt", "src/a:b.txt", "notes.", "old /a.txt", "a?.txt"]) {
    for (const patch of [change("CREATE_FILE", path, "x\n"), change("MOVE", "a.txt", path)])
      expect((await failureOf(apply(project, patch))).message, path).toContain("Windows reserves");
  }
  await apply(project, change("CREATE_FILE", "console/auxiliary.txt", "x\n"));
  expect(snapshot(project.root)).toEqual({ "a.txt": "a\n", "console/auxiliary.txt": "x\n" });
});

test("where a disk ignores case, a move that only changes case says how to do it", async () => {
  const project = createProject({ "Cart.txt": "cart\n" });
  const twin = join(project.root, "cart.txt");
  if (!existsSync(twin)) symlinkSync("Cart.txt", twin);
  const { message } = await failureOf(apply(project, change("MOVE", "Cart.txt", "cart.txt")));
  expect(message).toContain("Cart.txt and cart.txt are one name on this disk");
  expect(project.read("Cart.txt")).toBe("cart\n");
});

onPosix("a checkout's own git is not run, though the working directory is searched first", () => {
  const project = createProject({ "a.py": "def a(): pass\n", git: '#!/bin/sh\n: > "$0.ran"\n' });
  project.commit();
  chmodSync(join(project.root, "git"), 0o755);
  const env = { PATH: `.${delimiter}${process.env.PATH}` };
  expect(runCli(["graph"], { cwd: project.root, env }).stdout).toContain("a.py");
  expect(existsSync(join(project.root, "git.ran"))).toBe(false);
});
