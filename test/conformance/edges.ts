import { withView } from "../../bench/support/view.ts";
import { type Files, scratchFolder, writeFiles } from "../support/project.ts";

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
