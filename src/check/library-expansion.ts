import { PleatError } from "../base/errors.ts";
import type { IndexView } from "../index/view.ts";
import { LineMap, type Span, slice } from "../base/positions.ts";
import { lineRange } from "../base/text.ts";
import { contentHash } from "../base/hashes.ts";
import { WHOLE_SCOPE } from "../semantics/keys.ts";
import type { IndexedSymbol } from "../index/outline.ts";
import { alternativesOf } from "../semantics/values.ts";
import { hasFlag } from "../model/facts.ts";
import type { Answer, Ladder } from "../read/answer.ts";
import type { ExpandedNode, Expansion } from "../read/expand.ts";
import { type ApiLookup, lookUpApi, shownPath } from "../libraries/api.ts";
import { withEnvironments } from "../libraries/environments.ts";
import type { GuardedDisk } from "../libraries/disk.ts";
import { isLibraryFile } from "../model/outline.ts";
import { memberNames } from "../libraries/surface.ts";

const MAX_OVERLOADS = 3;

/** A library's symbol as `expand` shows it: signature and doc, without the body. Undefined if there is no text. */
function libraryNode(
  name: string,
  { value, resolver }: ApiLookup,
  disk: GuardedDisk,
): ExpandedNode | undefined {
  const declared = (value ? alternativesOf(value) : []).flatMap((each) =>
    each.is === "symbols" ? each.symbols : [],
  );
  const symbols = declared.filter(({ file }) => isLibraryFile(file) && file === declared[0]?.file);
  const [module] = value?.is === "module" ? resolver.modules.ask(value.scope, WHOLE_SCOPE).files : [];
  const path = (symbols[0]?.file ?? module)?.path;
  const text = path === undefined ? undefined : disk.text(path);
  if (path === undefined || text === undefined || !value) return undefined;
  const implementation = symbols.filter((symbol) => !hasFlag(symbol, "declaration"));
  const shown = implementation.length > 0 ? implementation.slice(-1) : symbols.slice(0, MAX_OVERLOADS);
  const lines = new LineMap(text);
  const source = shown.map((symbol) => slice(text, signatureSpan(symbol))).join("\n");
  const isContainer =
    module !== undefined ||
    shown.some((symbol) => symbol.file.childrenOf(symbol).length > 0 && !symbol.parameterLists);
  const members = isContainer
    ? [...memberNames(resolver, value)].filter((each) => !each.startsWith("_"))
    : [];
  const doc = [
    docOf(symbols, text) ?? docInSource(symbols[0], resolver, disk),
    symbols.length > shown.length && `${symbols.length} declarations have this name.`,
    members.length > 0 && `Members: ${members.join(", ")}`,
  ].filter(Boolean);
  return {
    id: name,
    name,
    kind: shown[0]?.kind ?? "module",
    path: shownPath(path, disk),
    start_line: lines.lineOf(shown[0]?.header.start ?? 0),
    end_line: lines.lineOf(shown.at(-1)?.header.end ?? 0),
    content_hash: contentHash(source),
    source,
    ...(doc.length > 0 && { doc: doc.join("\n") }),
  };
}

/** A short variable or alias shows its value too. */
function signatureSpan(symbol: IndexedSymbol): Span {
  const isShort =
    symbol.endLine - symbol.startLine < 4 && symbol.parameterLists === undefined && symbol.kind !== "class";
  return { start: symbol.header.start, end: isShort ? symbol.end : symbol.header.end };
}

function docOf(symbols: readonly IndexedSymbol[], text: string): string | undefined {
  const span = symbols.find(({ doc }) => doc)?.doc;
  return span && slice(text, span);
}

/** Stubs have no docs, but the source beside them may. */
function docInSource(
  symbol: IndexedSymbol | undefined,
  { around }: ApiLookup["resolver"],
  disk: GuardedDisk,
): string | undefined {
  const path = symbol && around.libraries.sourceOfStub?.(symbol.file.path);
  const text = path && disk.text(path);
  const twins = text ? around.outline(path)?.named(symbol.name) : undefined;
  return docOf(
    twins?.filter(({ qualifiedName }) => qualifiedName === symbol?.qualifiedName) ?? [],
    text ?? "",
  );
}

/** Adds libraries' nodes to what is shown of the project. Each step allows one more line of each. */
export function withLibraryNodes(
  own: Ladder<Expansion> | undefined,
  nodes: readonly ExpandedNode[],
): Ladder<Expansion> {
  const linesOf = (text: string | undefined): string[] => (text ? text.split("\n") : []);
  const sizes = nodes.map(({ source, doc }) => linesOf(source).length + linesOf(doc).length);
  return {
    steps: Math.max(own?.steps ?? 0, ...sizes),
    at(limit): Answer<Expansion> {
      const ofProject = own?.at(Math.min(limit, own.steps));
      const cut = nodes.map(({ doc, ...node }): ExpandedNode => {
        const source = linesOf(node.source).slice(0, limit);
        const kept = linesOf(doc).slice(0, limit - source.length);
        return { ...node, source: source.join("\n"), ...(kept.length > 0 && { doc: kept.join("\n") }) };
      });
      const notes = sizes.some((size) => size > limit)
        ? ["A library's text was cut to the budget. Raise it for the rest."]
        : [];
      const texts = cut.map(({ name, path, start_line, end_line, source, doc }) =>
        [`${name} (library) ${path}:${lineRange(start_line, end_line)}`, source, doc]
          .filter(Boolean)
          .join("\n"),
      );
      return {
        ...(ofProject?.shown && { shown: ofProject.shown, covers: ofProject.covers }),
        get data(): Expansion {
          const all = [...(ofProject?.data.notes ?? []), ...notes];
          return { nodes: [...(ofProject?.data.nodes ?? []), ...cut], ...(all.length > 0 && { notes: all }) };
        },
        text: [...(ofProject ? [ofProject.text] : []), ...texts, ...notes].join("\n\n"),
      };
    },
  };
}

/** The library's node for a target that the project lacks. Otherwise `notFound` is thrown, with what was learnt. */
export async function expandLibraryTarget(
  view: IndexView,
  target: string,
  notFound: PleatError,
): Promise<ExpandedNode> {
  return withEnvironments(view, async (environments) => {
    const lookup = await lookUpApi(environments, target);
    const node =
      lookup?.verdict === "exists" ? libraryNode(target, lookup, environments.state.disk) : undefined;
    if (node) return node;
    if (!lookup?.isRecognised) throw notFound;
    const suggestions = lookup.suggestions.map((each) => target.replace(/[^.]*$/, () => each));
    const advice = suggestions.length > 0 ? ` Did you mean ${suggestions.join(", ")}?` : "";
    const why = lookup.reason ?? "its library has no text for it";
    throw suggestions.length === 0 && lookup.verdict === "missing"
      ? notFound
      : new PleatError("TARGET_NOT_FOUND", `${target} cannot be shown: ${why}.${advice}`, { suggestions });
  });
}
