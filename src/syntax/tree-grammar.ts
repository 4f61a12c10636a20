// A grammar's tables in WebAssembly memory, laid out as `TSLanguage` in tree-sitter's `parser.h` on wasm32.
// That is no public interface, so web-tree-sitter's version is pinned, and a test compares trees with its own.
import type { Language } from "web-tree-sitter";
import type { TreeRuntime } from "./tree-runtime.ts";

const SYMBOL_COUNT = 4;
const STATE_COUNT = 20;
const LARGE_STATE_COUNT = 24;
const PRODUCTION_COUNT = 28;
const ALIAS_ROW_LENGTH = 36;
const PARSE_TABLE = 40;
const SMALL_PARSE_TABLE = 44;
const SMALL_STATE_STARTS = 48;
const FIELD_SLICES = 64;
const FIELD_ENTRIES = 68;
const PUBLIC_SYMBOLS = 76;
const ALIASES = 84;

export interface NodeType {
  readonly name: string;
  readonly isNamed: boolean;
  readonly isComment: boolean;
}

/** What the rule that built a node says of its children, by their position without comments. */
export interface Production {
  readonly aliases: readonly (NodeType | undefined)[];
  readonly fields: readonly (string | undefined)[];
}

export interface GrammarTables {
  readonly types: readonly NodeType[];
  readonly productions: readonly Production[];
}

export function readGrammarTables(
  memory: DataView,
  language: Language,
  comments: ReadonlySet<string> = new Set(),
): GrammarTables {
  const { address, word, half } = accessTo(memory, language);
  const types = Array.from(language.types, (_, symbol): NodeType => {
    const name = interned(language.types[half(PUBLIC_SYMBOLS, symbol)] ?? "ERROR");
    return {
      name,
      isNamed: language.nodeTypeIsNamed(symbol),
      isComment: name.endsWith("comment") || comments.has(name),
    };
  });
  const fieldNames = language.fields.map((name) => name && interned(name));
  const rowLength = memory.getUint16(address + ALIAS_ROW_LENGTH, true);
  const productions = Array.from({ length: word(PRODUCTION_COUNT) }, (_, id): Production => {
    const aliases = Array.from({ length: rowLength }, (_, position) => {
      const alias = id === 0 ? 0 : half(ALIASES, id * rowLength + position);
      return alias === 0 ? undefined : types[alias];
    });
    const fields = aliases.map((): string | undefined => undefined);
    const entryCount = language.fieldCount === 0 ? 0 : half(FIELD_SLICES, 2 * id + 1);
    for (let index = 0; index < entryCount; index++) {
      const entry = word(FIELD_ENTRIES) + 4 * (half(FIELD_SLICES, 2 * id) + index);
      const name = fieldNames[memory.getUint16(entry, true)];
      const isInherited = memory.getUint8(entry + 3) !== 0;
      if (name && !isInherited) fields[memory.getUint8(entry + 2)] ??= name;
    }
    return { aliases, fields };
  });
  return { types, productions };
}

/**
 * Most parser states are stored as lists, which the parser searches at every step. Giving each state a
 * full row makes that one lookup, for a megabyte or so of memory.
 */
export function expandParseTable(runtime: TreeRuntime, language: Language): void {
  const sizes = accessTo(runtime.view(), language);
  const rowBytes = 2 * sizes.word(SYMBOL_COUNT);
  const stateCount = sizes.word(STATE_COUNT);
  const largeCount = sizes.word(LARGE_STATE_COUNT);
  const table = runtime.allocate(rowBytes * stateCount);
  if (table === 0) return;

  const memory = runtime.view();
  const { address, word, half } = accessTo(memory, language);
  new Uint8Array(memory.buffer).copyWithin(
    table,
    word(PARSE_TABLE),
    word(PARSE_TABLE) + rowBytes * largeCount,
  );
  for (let state = largeCount; state < stateCount; state++) {
    let at = memory.getUint32(word(SMALL_STATE_STARTS) + 4 * (state - largeCount), true);
    // A state is a count of groups; a group is a value, a count of symbols, and the symbols.
    for (let groups = half(SMALL_PARSE_TABLE, at++); groups > 0; groups--) {
      const value = half(SMALL_PARSE_TABLE, at++);
      for (let symbols = half(SMALL_PARSE_TABLE, at++); symbols > 0; symbols--)
        memory.setUint16(table + state * rowBytes + 2 * half(SMALL_PARSE_TABLE, at++), value, true);
    }
  }
  memory.setUint32(address + PARSE_TABLE, table, true);
  memory.setUint32(address + LARGE_STATE_COUNT, stateCount, true);
}

interface LanguageAccess {
  readonly address: number;
  readonly word: (field: number) => number;
  /** An entry of the table of 16-bit numbers that a field points to. */
  readonly half: (field: number, index: number) => number;
}

function accessTo(memory: DataView, language: Language): LanguageAccess {
  const address = (language as unknown as { 0: number })[0];
  const word = (field: number): number => memory.getUint32(address + field, true);
  return { address, word, half: (field, index) => memory.getUint16(word(field) + 2 * index, true) };
}

/** Property names are interned, so extractors compare them with their literals by address. */
function interned(name: string): string {
  return Object.keys({ [name]: true })[0] ?? name;
}
