import { PleatError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { type IndexedSymbol, parentOf } from "../../index/outline.ts";
import type { IndexView } from "../../index/view.ts";
import { isRoutineKind } from "../../model/facts.ts";
import type { Answer, Ladder } from "../../read/answer.ts";
import { renderClaims } from "../../read/contracts/render.ts";
import { displayText, excerptOf, indentBefore } from "../../read/excerpt.ts";
import type { GraphFile, GraphSymbol } from "../../read/graph/describe.ts";
import type { GraphResult } from "../../read/graph/graph.ts";
import { requireSymbol, resolveTarget } from "../../read/targets.ts";
import type { Shown } from "../../store/grounding.ts";
import { type Operation, defineOperation } from "../operation.ts";
import { expand } from "../read/expand.ts";
import { graph } from "../read/graph.ts";
import { asLadder } from "../../read/answer.ts";

const MAX_SIGNATURE_LENGTH = 200;
const CHANGE_MARKS = { added: "+ ", changed: "~ " };
const HANDLE = /^\[?#?(BODY|DOC|NODE):(0x[\da-f]+)\]?$/i;

/** The map as SALC's `STRUCTURED_AST_SCHEMA`, in which each symbol has a handle that expands. */
export const foldedSchema: typeof graph = defineOperation({
  ...graph,
  name: "folded-schema",
  async run(call, input): Promise<Ladder<GraphResult>> {
    const { level } = input;
    // Level 2 inlines short bodies and marks docs here, which the map does only from level 3.
    const ladder = asLadder(await graph.run(call, { ...input, level: level === 2 ? 3 : level }));
    const view = await call.view();
    return {
      steps: ladder.steps,
      at(step) {
        const { data, covers } = ladder.at(step);
        const shown: Shown[] = [];
        const lines = [
          `GRAPH_VERSION: ${data.version}${sinceNote(input.since, data)}`,
          "STRUCTURED_AST_SCHEMA:",
          ...data.files.flatMap((file) => [
            fileLine(file),
            ...file.symbols.flatMap((symbol) => symbolLines(view, symbol, level, shown)),
          ]),
          ...(data.removed ?? []).map(({ path, name }) => `  - ${name ? `${path}#${name}` : path}`),
        ];
        if (data.omitted) {
          const places = data.omitted.places.map(({ path, count }) => `${clip(path, 60)} ${count}`);
          lines.push(
            `Left out: ${data.omitted.count} (${places.join(", ")}). Narrow the scope, lower the level or raise the budget.`,
          );
        }
        return { data, text: lines.join("\n"), shown, covers };
      },
    };
  },
});

/** `expand`, which takes the folded view's handles too. A `#DOC:` handle gives the doc comment alone. */
export const expandHandles: Operation<typeof expand.input> = defineOperation({
  ...expand,
  name: "expand-handles",
  async run(call, input): Promise<Answer<unknown> | Ladder<unknown>> {
    const targets = input.targets.map(withoutHandle);
    const isDoc = input.targets.map((target) => HANDLE.exec(target.trim())?.[1]?.toUpperCase() === "DOC");
    // Beside source, a doc comment comes with its symbol. `expand` also refuses a batch that is too large.
    if (isDoc.includes(false) || targets.length > call.config.maxBatchSize)
      return expand.run(call, { ...input, targets });
    const view = await call.view();
    const lines = targets.flatMap((target) => docLines(view, target));
    return {
      steps: lines.length,
      at(count) {
        const note = count < lines.length ? ["Cut to the budget. Raise it."] : [];
        return { data: {}, text: [...lines.slice(0, count), ...note].join("\n") };
      },
    };
  },
});

/** The id in a handle such as `[#BODY:0x…]`. Any other target stays as it is. */
export function withoutHandle(target: string): string {
  return HANDLE.exec(target.trim())?.[2] ?? target;
}

function sinceNote(asked: number | undefined, { since }: GraphResult): string {
  if (asked === undefined) return "";
  return since === undefined
    ? ` (${asked} is not on record, so this is the whole graph)`
    : ` (since ${since}: + added, ~ changed, - removed)`;
}

function fileLine({ change, path, problem, ...file }: GraphFile): string {
  return `  ${change ? CHANGE_MARKS[change] : ""}FILE ${path}${problem ? ` [${problem}]` : ""}${remarks(file)}`;
}

function remarks(item: Pick<GraphSymbol, "frozen" | "content_hash" | "dependencies">): string {
  return [
    item.frozen ? " [FROZEN]" : "",
    item.content_hash ? ` content_hash=${item.content_hash}` : "",
    item.dependencies ? ` DEPENDS_ON ${item.dependencies.join(", ")}` : "",
  ].join("");
}

function symbolLines(view: IndexView, described: GraphSymbol, level: number, shown: Shown[]): string[] {
  const { id, change, doc, source, contract, restricted } = described;
  const [symbol] = view.symbolsWithId(id);
  if (!symbol) throw new PleatError("INTERNAL_ERROR", `${id} is in the map but not in the index.`);
  let indent = "    ";
  for (let parent = parentOf(symbol); parent; parent = parentOf(parent)) indent += "  ";
  const hash = source === undefined ? described.content_hash : symbol.contentHash;
  if (hash) shown.push({ path: symbol.file.path, contentHash: hash, isWhole: source !== undefined });

  const hasMembers = !isRoutineKind(symbol.kind) && symbol.file.childrenOf(symbol).length > 0;
  const head = [
    `${indent}${change ? CHANGE_MARKS[change] : ""}${symbol.kind.toUpperCase()} `,
    level < 2 || source !== undefined ? nameOf(symbol) : headerOf(symbol),
    hasMembers && level >= 2 ? ":" : "",
    doc && !restricted && source === undefined ? ` [#DOC:${id}]` : "",
    remarks({ ...described, content_hash: hash }),
    doc && level >= 3 ? ` — ${doc}` : "",
    contract && !restricted ? renderClaims(contract) : "",
  ].join("");
  if (restricted) return [`${head} [RESTRICTED] [#NODE:${id}]`];
  if (source !== undefined)
    return [`${head} [#NODE:${id}]`, indentBefore(view.source(symbol.file.path), symbol.start) + source];
  return level < 2 || hasMembers ? [`${head} [#BODY:${id}]`] : [head, `${indent}  [#BODY:${id}]`];
}

function nameOf({ owner, name }: IndexedSymbol): string {
  return owner === undefined ? name : `${owner}.${name}`;
}

/** The signature from the name on, since the kind stands in for the keywords. */
function headerOf(symbol: IndexedSymbol): string {
  const { signature, name } = symbol;
  const words = [...signature.matchAll(/[\p{L}\p{N}_$#]+/gu)].filter(([word]) => word === name);
  const at = (words.find(({ index }) => signature[index + name.length] === "(") ?? words[0])?.index;
  const rest = at === undefined ? ` ${signature}` : signature.slice(at + name.length);
  return clip(nameOf(symbol) + rest, MAX_SIGNATURE_LENGTH);
}

function docLines(view: IndexView, given: string): string[] {
  const target = resolveTarget(view, given);
  const { doc, label } = requireSymbol(target, given);
  const { source } = excerptOf(view, target);
  const text = doc ? displayText(view, source, doc) : "It has no doc comment.";
  return [`${target.path}#${label}`, ...text.split("\n")];
}
