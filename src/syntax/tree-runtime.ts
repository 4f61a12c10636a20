// Starts tree-sitter with its memory in our hands, and with quicker ways to feed it text and to stop it.
import { readFile } from "node:fs/promises";
import type { Parser, Tree } from "web-tree-sitter";
import { PleatError } from "../base/errors.ts";
import { builtFile } from "../base/installation.ts";
import { LIMITS } from "../base/limits.ts";

export interface TreeRuntime {
  readonly library: typeof import("web-tree-sitter");
  /** Valid until the memory next grows. */
  view(): DataView;
  /** The address of zeroed memory that is never freed, or 0 where there is no room. */
  allocate(bytes: number): number;
  parseInTime(parser: Parser, text: string): Tree;
}

interface Memory {
  readonly buffer: ArrayBuffer;
}

interface Imports {
  readonly env: Record<string, unknown>;
}

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  Instance: new (module: object, imports: Imports) => object;
  Memory: new (pages: { initial: number; maximum: number }) => Memory;
};

/** What fits the library's input buffer of 10 KB. */
const CHUNK_LENGTH = 5119;
/** The parser reports progress every hundred steps, which is more often than the clock needs reading. */
const REPORTS_PER_CLOCK_READ = 16;

export async function startTreeRuntime(): Promise<TreeRuntime> {
  const [library, compiled] = await Promise.all([
    import("web-tree-sitter"),
    readFile(builtFile("assets/web-tree-sitter.wasm")).then((bytes) => WebAssembly.compile(bytes)),
  ]);
  // The library's own sizes: 32 MB, growing to 2 GB.
  const memory = new WebAssembly.Memory({ initial: 512, maximum: 32768 });
  let bytes = Buffer.from(memory.buffer);
  let input = "";
  let deadline = 0;
  let reports = 0;

  function copyChunk(
    address: number,
    index: number,
    _row: number,
    _column: number,
    lengthAddress: number,
  ): void {
    // Growing the memory empties the views of it.
    if (bytes.length === 0) bytes = Buffer.from(memory.buffer);
    // The lexer would take each half of a surrogate pair for a character.
    const endsInsidePair = (input.codePointAt(index + CHUNK_LENGTH - 1) ?? 0) > 0xffff;
    const chunk = input.slice(index, index + CHUNK_LENGTH - Number(endsInsidePair));
    bytes.write(chunk, address, 2 * CHUNK_LENGTH, "utf16le");
    bytes.writeInt32LE(chunk.length, lengthAddress);
  }

  const options = {
    wasmMemory: memory,
    instantiateWasm(imports: Imports, done: (instance: object, module: object) => void): void {
      imports.env["tree_sitter_parse_callback"] = copyChunk;
      imports.env["tree_sitter_progress_callback"] = (): boolean =>
        ++reports % REPORTS_PER_CLOCK_READ === 0 && performance.now() > deadline;
      done(new WebAssembly.Instance(compiled, imports), compiled);
    },
  };
  await library.Parser.init(options);
  // Emscripten adds the module's exports to its options.
  const { _calloc: calloc } = options as unknown as { _calloc: (count: number, size: number) => number };

  return {
    library,
    view: () => new DataView(memory.buffer),
    allocate: (size) => calloc(size, 1),
    parseInTime(parser, text) {
      input = text;
      deadline = performance.now() + LIMITS.parseMilliseconds;
      const tree = parser.parse(text);
      input = "";
      if (tree) return tree;
      // A cancelled parser would otherwise carry on with this text next time.
      parser.reset();
      throw new PleatError("LIMIT_EXCEEDED", `parsing took over ${LIMITS.parseMilliseconds / 1000} s`);
    },
  };
}
