// The file that only declares what the file beside it defines, as a `.pyi` or `.d.ts` does.
import { directoryOf, extensionOf } from "../../base/paths.ts";
import type { IndexView } from "../../index/view.ts";
import type { Doubt } from "../../read/refs/doubts.ts";
import type { Plan } from "./relocation.ts";

export async function stubOf(
  view: IndexView,
  source: string,
): Promise<{ path: string; ending: string } | undefined> {
  const pattern = (await view.outline(source)?.language.loadNaming?.())?.stubEnding;
  // Beside TypeScript, a `.d.ts` of the same name is output or is ignored.
  if (!pattern || pattern.test(source) || /\.[cm]?tsx?$/.test(source)) return undefined;
  const stem = source.slice(0, -extensionOf(source).length);
  const path = view.files
    .pathsIn(directoryOf(source))
    .find((each) => pattern.test(each) && each.replace(pattern, "") === stem);
  return path === undefined ? undefined : { path, ending: path.slice(stem.length) };
}

/** The declarations of moved symbols that stay with the old file. */
export async function stubsLeft({ view, pieces }: Plan): Promise<Doubt[]> {
  const doubts: Doubt[] = [];
  for (const { file, symbols, to } of pieces) {
    const stub = await stubOf(view, file.path);
    const declared = symbols.flatMap(({ name }) => view.outline(stub?.path ?? "")?.named(name) ?? []);
    for (const each of declared) {
      if (each.parent >= 0 || pieces.some((piece) => piece.symbols.includes(each))) continue;
      doubts.push({
        path: each.file.path,
        start: each.nameStart,
        kind: "code",
        reason: `it declares what is now in ${to}`,
      });
    }
  }
  return doubts;
}
