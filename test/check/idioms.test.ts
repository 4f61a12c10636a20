import { test } from "vitest";
import { expectFindings, virtualEnvironment } from "./support.ts";

test("enums, slots and a module that imports itself are closed", () =>
  expectFindings(
    {
      ...virtualEnvironment("3.12"),
      "color.py": `from enum import Enum
class Color(Enum):
    TRUECOLOR = 1
class Cell:
    __slots__ = ("no_wrap",)
    def __init__(self): self.no_wrap = 0
class Text:
    def show(self): pass
if __name__ == "__main__":
    from color import Text
`,
      "main.py": `from color import Cell, Color, Text
Color.TRUECOLOR.value, Color.__members__, Color(1).name
Color.TRUE_COLOR
def f(a: Cell, text: Text):
    a.nowrap = 1
    text.anything = 1
    try:
        a.other = 1
    except AttributeError: pass
Text().shw()
`,
    },
    [
      "main.py:3 MISSING_MEMBER TRUE_COLOR -> TRUECOLOR",
      "main.py:5 MISSING_MEMBER nowrap -> no_wrap",
      "main.py:10 MISSING_MEMBER shw -> show",
    ],
  ));

test("a library's subtype, a script's own dependencies and gettext's names are no findings", () =>
  expectFindings(
    {
      ...virtualEnvironment("3.12"),
      "out.py": `import gettext, io
from typing import IO
gettext.install("app")
class Console:
    def __init__(self, file): self.file: IO[str] = file
Console(io.StringIO()).file.getvalue()
Console(io.StringIO()).file.getvalu()
`,
      "tool.py": `# /// script
# dependencies = ["PyYAML>=6"]
# ///
import yaml
import absent
print(_("hello"))
`,
    },
    ["out.py:7 MISSING_MEMBER getvalu", "tool.py:5 MISSING_MODULE absent"],
  ));

test("a package declared in blocks, a platform's file and a namesake outside the workspace are found", () =>
  expectFindings(
    {
      ".gitignore": "node_modules\n",
      "package.json": '{"workspaces": ["packages/*"], "dependencies": {"svelte": "5", "colors": "1"}}',
      "tsconfig.json": '{"compilerOptions": {"moduleSuffixes": [".ios", ""]}}',
      "node_modules/svelte/package.json": '{"types": "types/index.d.ts"}',
      "node_modules/svelte/types/index.d.ts":
        "declare module 'svelte' {\n\texport function onMount(run: () => void): void;\n\texport {};\n}\n",
      "node_modules/colors/index.d.ts": "export const red: string;",
      "examples/colors/package.json": '{"name": "colors"}',
      "examples/colors/index.ts": "export const blue = 1;",
      "Btn.ios.tsx": "export const Btn = 1;",
      "main.ts": `import { onMount, onMonut } from "svelte";
import { red } from "colors";
import { Btn, Button } from "./Btn";
`,
    },
    ["main.ts:1 MISSING_EXPORT onMonut -> onMount", "main.ts:3 MISSING_EXPORT Button"],
  ));

test("written type arguments choose the overload, and declarations beside a script add to it", () =>
  expectFindings(
    {
      "lib.js": "exports.run = () => {};",
      "lib.d.ts": "export interface Options { wide: boolean }\nexport function run(): void;",
      "main.ts": `import { type Options, run } from "./lib.js";
declare function wrap<A>(f: (a: A) => void): (a: A) => void;
declare function wrap<A, B>(f: (a: A, b: B) => void): (a: A, b: B) => void;
wrap<string, string>(run as (a: string, b: string) => void)("a", "b");
export const options: Options = { wied: true };
`,
    },
    ["main.ts:5 UNKNOWN_KEYWORD wied -> wide"],
  ));

test("a test of a value excuses only members that some type has", () =>
  expectFindings(
    {
      "main.ts": `class Parser { accept() {} }
class Less extends Parser { mixin() {} }
declare function check(value: unknown): asserts value is Less;
export function f(parser: Parser) {
  if (Boolean(parser)) parser.acept();
  if (check(parser)) parser.mixin();
  // @ts-expect-error
  parser.accepts();
}
`,
    },
    ["main.ts:5 MISSING_MEMBER acept -> accept"],
  ));

test("a folder of examples is not the library that it is named for, and a class can be a factory", () =>
  expectFindings(
    {
      ...virtualEnvironment("3.12"),
      "requirements.txt": "gevent\n",
      "examples/gevent/server.py": "import gevent\nfrom gevent import socket\ngevent.spawn()\n",
      "shop/__init__.py": "class Basket: pass\ndef __getattr__(name): raise AttributeError(name)\n",
      "main.py": `import collections
from shop import Baskets, Bakset
def f(key):
    groups = collections.defaultdict(list)
    groups[key].append((1, 2))
`,
    },
    ["main.py:2 MISSING_EXPORT Bakset -> Basket"],
  ));
