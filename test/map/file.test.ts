import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProject, failureOf, scratchFolder } from "../support/project.ts";

test("the map holds no restricted text, of the work tree or of the base", async () => {
  const vault = (secret: string) =>
    `def before(): return locked()\n# @ai:restrict\ndef locked(salt="${secret}"):\n    return ${secret}_call()\ndef after(): pass\n`;
  const project = createProject({
    "vault.py": vault("zqx_old"),
    ".env": "KEY=zqx_env\n",
    "broken.py": "# @ai:restrict\ndef zqx_broken(:\n",
  });
  project.commit();
  project.write({ "vault.py": vault("zqx_newer") });
  const html = readFileSync((await project.pleat.map({ base: "HEAD" })).path, "utf8");
  expect(html).not.toContain("zqx_");
  expect(html).toContain(
    JSON.stringify("def before(): return locked()\n\ndef locked(salt=…) [restricted]\n\ndef after(): pass\n"),
  );
});

test("it replaces an earlier map, and another file only when that is named", async () => {
  const { pleat, write, read, root, cli } = createProject({ "a.py": "def f(): pass\n", "page.html": "mine" });
  expect(await pleat.map({})).toMatchObject({ path: join(root, ".pleat/map.html"), files: 2, symbols: 1 });
  write({ "a.py": "def renewed(): pass\n" });
  await pleat.map({});
  expect(read(".pleat/map.html")).toContain("renewed");

  write({ ".pleat/map.html": "mine" });
  expect((await failureOf(pleat.map({}))).message).toContain("not an earlier map");
  expect((await failureOf(pleat.map({ out: "a.py" }))).message).toContain("must end in .html");
  expect((await failureOf(pleat.map({ out: ".git/x.html" }))).code).toBe("PROTECTED_PATH");
  expect((await failureOf(pleat.map({ out: "a.py/x.html" }))).code).toBe("IO_ERROR");
  expect([read(".pleat/map.html"), read("a.py")]).toEqual(["mine", "def renewed(): pass\n"]);

  expect(cli("map", "--out", "page.html").stdout).toContain("Have git ignore it");
  expect(read("page.html")).toContain("renewed");
  const elsewhere = join(scratchFolder(), "new/map.html");
  expect((await pleat.map({ out: elsewhere })).bytes).toBe(readFileSync(elsewhere).length);
});
