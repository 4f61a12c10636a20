import type { ImportFact } from "../../model/facts.ts";
import type { Draft } from "../../syntax/drafts.ts";
import type { SyntaxNode } from "../../syntax/syntax-node.ts";
import { IMPORT } from "../../syntax/walker/rule.ts";
import type { Frame } from "./frame.ts";

/** `import a.b.c` and `import a.b as d` */
export function walkImport(statement: SyntaxNode, frame: Frame): void {
  const { file } = frame;
  for (const entry of statement.fields("name")) {
    const words = (entry.field("name") ?? entry).namedChildren;
    const [first] = words;
    const last = words.at(-1);
    if (!first || !last) continue;
    const specifier = words.map((word) => file.textOf(word)).join(".");
    const term = addImport(statement, { specifier }, frame);
    file.refer(last, term, IMPORT);
    const alias = entry.field("alias");
    const name = file.textOf(alias ?? first);
    if (alias || first === last) bind(name, specifier, term, statement, frame);
    else if (frame.variables.get(name)?.origin !== name) {
      bind(name, name, addImport(statement, { specifier: name }, frame), statement, frame);
    }
  }
}

/** `from a import b as c` and `from a import *` */
export function walkImportFrom(statement: SyntaxNode, frame: Frame): void {
  const { file } = frame;
  const module = statement.field("module_name");
  const specifier = module ? file.textOf(module).replace(/[\s\\]/g, "") : "__future__";
  const submodule = /^\.([^.]+)/.exec(specifier)?.[1];
  if (submodule && file.isPackage) file.loadedSubmodules.set(submodule, statement);
  if (statement.childOfType("wildcard_import")) addImport(statement, { specifier, wildcard: "both" }, frame);
  for (const entry of statement.fields("name")) {
    const taken = entry.field("name") ?? entry;
    const name = file.textOf(taken);
    const term = addImport(statement, { specifier, name }, frame);
    file.refer(taken, term, IMPORT);
    bind(file.textOf(entry.field("alias") ?? taken), `${specifier}.${name}`, term, statement, frame);
  }
}

/** Binds the submodules that a package's `__init__.py` uses without having imported them by name. */
export function bindLoadedSubmodules(module: Frame): void {
  for (const [name, { start, end }] of module.file.usedSubmodules) {
    if (module.variables.has(name)) continue;
    module.define(name, module.file.facts.addImport({ start, end, specifier: `.${name}` }));
  }
}

function bind(name: string, origin: string, term: Draft, statement: SyntaxNode, frame: Frame): void {
  // A module that imports its own class when it is run as a program still means that class.
  const test = statement.parent?.parent?.field("condition");
  const isOwn = frame.lookUp(name)?.definitions.some(({ op }) => op === "declared");
  if (isOwn && test && frame.file.textOf(test).includes("__main__")) return;
  // The same import under `if` and `else` is still one thing.
  if (frame.variable(name, statement.end).origin !== origin) frame.define(name, term).origin = origin;
}

function addImport(
  { start, end }: SyntaxNode,
  what: Pick<ImportFact, "specifier" | "name" | "wildcard">,
  { file }: Frame,
): Draft {
  return file.facts.addImport({
    start,
    end,
    ...what,
    guarded: file.isUnder("importsMayFail") || undefined,
    typeOnly: file.isUnder("typeChecking") || undefined,
  });
}
