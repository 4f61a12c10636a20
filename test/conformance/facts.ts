import { withView } from "../../bench/support/view.ts";
import { SymbolFlag } from "../../src/model/facts.ts";
import { extractFacts, languageOfPath } from "../../src/languages/registry.ts";
import { type Files, createProject, scratchFolder, writeFiles } from "../support/project.ts";

/**
 * The edges that leave each line of one file, under that line's text. A possible edge ends in `?`,
 * and one that may mean any symbol of its name is `*name`.
 */
export function edgesOf(files: Files, path: string) {
  const root = scratchFolder();
  writeFiles(root, files);
  return withView(root, (view) => {
    const broken = view.files.all.find(({ reason }) => reason !== null);
    if (broken) throw new Error(`${broken.path}: ${broken.reason}`);
    const lines = view.source(path).text.split("\n");
    const edges: Record<string, string> = {};
    for (const link of view.linksFrom(path)) {
      const target = view.targetOf(link);
      const place = target && target.file.path !== path ? `${target.file.path.split("/").at(-1)}#` : "";
      const edge = target ? `${place}${target.label}${link.isCertain ? "" : "?"}` : `*${link.name}`;
      const line = lines[link.line - 1]!.trim();
      edges[line] = line in edges ? `${edges[line]} ${edge}` : edge;
    }
    return edges;
  });
}

/** One line for each symbol: its kind, label, flags and signature. */
export function outlineOf(path: string, source: string) {
  const root = scratchFolder();
  writeFiles(root, { [path]: source });
  return withView(root, (view) =>
    view.outline(path)!.symbols.map(({ kind, label, flags, signature, summary }) => {
      const words = Object.entries(SymbolFlag).flatMap(([word, bit]) => (flags & bit ? word : []));
      return `${[...words, kind, label].join(" ")} | ${signature}${summary ? ` | ${summary}` : ""}`;
    }),
  );
}

export async function syntaxErrorsIn(path: string, source: string) {
  return (await extractFacts(languageOfPath(path)!, source, path)).syntaxErrors;
}

/** The file's text after one patch. An empty target is the file. */
export async function afterPatch(path: string, source: string, target: string, patch: object) {
  const { pleat, read } = createProject({ [path]: source });
  const target_node = target === "" ? path : `${path}#${target}`;
  await pleat.expandAndPatch({ patches: [{ target_node, ...patch } as never] });
  return read(path);
}
