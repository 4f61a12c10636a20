// Random refactors of the kinds that people ask for.
import { directoryOf, extensionOf, fileNameOf } from "../../src/base/paths.ts";
import { openFile } from "../../src/edit/open-file.ts";
import type { Patch } from "../../src/edit/patch.ts";
import type { IndexView } from "../../src/index/view.ts";
import { hasFlag, isTypeKind } from "../../src/model/facts.ts";
import { type FileOutline, type IndexedSymbol, addressOf, isLocal } from "../../src/model/outline.ts";
import type { picker } from "./picker.ts";

type Pick = ReturnType<typeof picker>;

function outlinesOf(view: IndexView, family: string) {
  return [...view.outlines()].filter(
    ({ language, path, symbols }) =>
      language.family === family && !language.isTestFile(path) && symbols.length > 0,
  );
}

const child = (folder: string, name: string) => (folder === "" ? name : `${folder}/${name}`);

/** Whether the language forbids a file or symbol to leave its package: a private name, or in Go a use each way, crosses its edge. */
function isBoundToPackage(view: IndexView, outline: FileOutline, only?: IndexedSymbol): boolean {
  const isInside = (path: string, at: number) =>
    path === outline.path && (!only || (only.start <= at && at < only.end));
  const crossings = view.files.inScope(outline.scope).flatMap(({ path }) =>
    view.linksFrom(path).flatMap((link) => {
      const target = view.targetOf(link);
      const isOutward = isInside(path, link.start);
      const crosses =
        target?.file.scope === outline.scope && isInside(target.file.path, target.nameStart) !== isOutward;
      return crosses ? { target, isOutward } : [];
    }),
  );
  const isMutual = new Set(crossings.map(({ isOutward }) => isOutward)).size > 1;
  return (
    crossings.some(
      ({ target }) => !hasFlag(target, "exported") || target.signature.startsWith("protected"),
    ) ||
    (isMutual && outline.language.modules.implementsImplicitly === true)
  );
}

/** In turn: a symbol to a new file, a symbol to a file beside its own, a file, and a folder. */
export function sampleMove(view: IndexView, family: string, turn: number, pick: Pick): Patch | undefined {
  const outlines = outlinesOf(view, family);
  const outline = pick(outlines);
  const { path } = outline;
  const [folder, extension] = [directoryOf(path), extensionOf(path)];
  const move = (target_node: string, value: string): Patch => ({ action: "MOVE", target_node, value });
  const isPackaged = outline.language.modules.scopeOf !== undefined;
  const hasOnlyTypes = outline.language.modules.namesakes === "overloads";
  if (
    /^(?:__\w+__|index|main|doc|\w+-info)\./.test(fileNameOf(path)) ||
    outline.module.packageName === "main"
  )
    return undefined;
  if (turn % 4 === 3) {
    const hasFolders = outlines.some((each) => directoryOf(directoryOf(each.path)) !== "");
    if (directoryOf(folder) !== "" || (isPackaged && folder !== ""))
      return move(folder, child(directoryOf(folder), `moved${turn}`));
    if (hasFolders) return undefined;
  }
  if (turn % 4 >= 2) {
    const isBound = isPackaged && isBoundToPackage(view, outline);
    if (isBound && hasOnlyTypes) return undefined;
    return move(
      path,
      isBound
        ? child(folder, `moved${turn}${extension}`)
        : child(child(folder, `sub${turn}`), fileNameOf(path)),
    );
  }
  const movable = outline.symbols.filter((symbol) =>
    hasOnlyTypes
      ? outline.symbols[symbol.parent]?.parent === -1 &&
        hasFlag(symbol, "static") &&
        !hasFlag(symbol, "private") &&
        outline.symbols[symbol.parent]?.kind === "class"
      : symbol.parent < 0 &&
        !symbol.owner &&
        (isPackaged || view.source(path).text[symbol.start - 1] !== " ") &&
        /^(?!__|_$|init$)\w+$/.test(symbol.name),
  );
  const beside = outlines.filter(
    (each) =>
      each !== outline &&
      each.module.traits?.join() === outline.module.traits?.join() &&
      directoryOf(each.path) === folder &&
      !fileNameOf(each.path).startsWith("__") &&
      (!hasOnlyTypes || each.symbols[0]?.kind === "class"),
  );
  if (movable.length === 0 || (turn % 4 === 1 && beside.length === 0)) return undefined;
  const symbol = pick(movable);
  const mayLeave = isPackaged && !hasOnlyTypes && !isBoundToPackage(view, outline, symbol);
  const fresh = child(
    mayLeave ? child(folder, `sub${turn}`) : folder,
    `${hasOnlyTypes ? "M" : "m"}oved${turn}${extension}`,
  );
  return move(addressOf(symbol), turn % 4 === 0 ? fresh : pick(beside).path);
}

const ADDED: Record<string, string> = {
  javascript: "extra: number",
  python: "extra: int",
  go: "extra int",
  java: "int extra",
};

/** In turn: a new first parameter, two swapped, and an unused one removed, or else one added in the middle. */
export async function sampleSignature(
  view: IndexView,
  family: string,
  turn: number,
  pick: Pick,
): Promise<Patch | undefined> {
  const outline = pick(outlinesOf(view, family));
  const isCalled = (symbol: IndexedSymbol) => {
    const type = outline.symbols[symbol.parent];
    const called = hasFlag(symbol, "constructor") && type && isTypeKind(type.kind) ? type : symbol;
    return view.linksTo(called).some(({ isCall }) => isCall);
  };
  const routines = outline.symbols.filter(
    (symbol) =>
      symbol.parameterLists?.length === 1 &&
      !isLocal(symbol) &&
      !hasFlag(symbol, "getter") &&
      !hasFlag(symbol, "setter") &&
      // The language or its library fixes these signatures.
      !/^(?:__(?!init)\w+__|toString|toJSON|equals|hashCode|compareTo|clone|String|Error)$/.test(
        symbol.name,
      ) &&
      isCalled(symbol),
  );
  if (routines.length === 0) return undefined;
  const symbol = pick(routines);
  const file = await openFile(view, outline.path);
  const [list] =
    (await file.editor?.loadSignatureRules?.())?.read(await file.source()).parametersOf(symbol) ?? [];
  const parameter =
    (/\.[cm]?jsx?$/.test(outline.path) ? "extra" : ADDED[family])?.replace("extra", `extra${turn}`) ?? "";
  const items = list?.items ?? [];
  if (!list || items.some(({ name, passed }) => (name === undefined || name === "_") && passed !== "mark"))
    return undefined;
  const plain = items.filter(
    ({ passed, isOptional }) => (passed === "position" || passed === "either") && !isOptional,
  );
  const patch = (texts: string[], given?: Record<string, string>): Patch => ({
    action: "CHANGE_SIGNATURE",
    target_node: addressOf(symbol),
    value: texts.join(", "),
    ...(given && { arguments: given }),
  });
  const texts = items.map(({ text }) => text);
  const first = items[0]?.passed === "receiver" ? 1 : 0;
  if (turn % 3 === 0) return patch(texts.toSpliced(first, 0, parameter), { [`extra${turn}`]: "1" });
  if (turn % 3 === 1)
    return plain.length < 2
      ? undefined
      : patch(texts.toSpliced(first, 2, ...texts.slice(first, first + 2).reverse()));
  const code = file.visible.slice(list.end, symbol.end);
  const isAlone = view.symbolsNamed(symbol.name).length === 1 && symbol.body;
  const unused = isAlone ? plain.find(({ name }) => !code.includes(name ?? "")) : undefined;
  if (unused) return patch(texts.toSpliced(items.indexOf(unused), 1));
  return plain.length === 0
    ? undefined
    : patch(texts.toSpliced(first + 1, 0, parameter), { [`extra${turn}`]: "1" });
}
