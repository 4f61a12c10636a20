// `declare module "x"` and `declare global` let any file add to another's types.
import { posix } from "node:path";
import { directoryOf } from "../../../base/paths.ts";
import { identifiersIn } from "../../../base/words.ts";
import type { CheckedProject } from "../../../model/checks.ts";
import { isTyped, moduleFile } from "./packages.ts";

export interface Addition {
  readonly name: string;
  /** The types that lack it; none where a module does. */
  readonly typeNames: readonly string[];
  readonly isGlobal: boolean;
}

interface Block {
  readonly isGlobal: boolean;
  readonly words: string[];
  /** The interfaces to which it adds bases, and so members that it does not name. */
  readonly extended: string[];
}

const BLOCK = /^([ \t]*)declare (?:global|module ["'][^"'\n]+["']) *\{(?:.*\}\s*$|[^]*?^\1\})/gm;
const MAX_FILES = 1500;

/** A file of the project, or one that `starts` lead to inside their packages, which may make the addition. */
export function findAugmentation(
  addition: Addition,
  starts: readonly string[],
  project: CheckedProject,
): string | undefined {
  const { disk } = project;
  const mentioning = new Set(
    [addition.name, ...addition.typeNames].flatMap((word) => project.filesMentioning(word)),
  );
  const isDeclared = project
    .filesMentioning(addition.name)
    .some((path) => project.outline(path)?.symbols.some(({ name }) => name === addition.name));
  const own = [...mentioning].filter(isTyped).find((path) => {
    const text = project.text(path) ?? "";
    const blocks = text.includes("declare ") ? blocksIn(text) : [];
    // A new base can only bring a name that the project or a library declares.
    const mayInherit = isDeclared || (blocks.length > 0 && /^import .*["'][^.]\S*["']/m.test(text));
    return adds(mayInherit ? blocks : blocks.map((block) => ({ ...block, extended: [] })), addition);
  });
  if (own) return own;
  const files = new Set(starts.filter((path) => !path.startsWith(disk.assets)));
  let count = 0;
  for (const path of files) {
    if (++count > MAX_FILES) break;
    const scan = isTyped(path) ? disk.derive(path, "augmentations", scanFile) : undefined;
    if (scan && adds(scan.blocks, addition)) return path;
    for (const other of scan?.relativePaths ?? [])
      files.add(moduleFile(posix.join(directoryOf(path), other), disk) ?? path);
  }
  return undefined;
}

function adds(blocks: readonly Block[], { name, typeNames, isGlobal }: Addition): boolean {
  return blocks.some(({ words, extended, ...block }) => {
    if (typeNames.length === 0) return block.isGlobal === isGlobal && words.includes(name);
    return typeNames.some(
      (type) => extended.includes(type) || (words.includes(type) && words.includes(name)),
    );
  });
}

function scanFile(text: string): { blocks: Block[]; relativePaths: string[] } {
  const references = text.matchAll(/(?:(?:from|import) ["'](?=\.)|<reference path=["'])([^"']+)/g);
  const isModule = /^(?:import|export)\b/m.test(text);
  return {
    blocks: isModule ? blocksIn(text) : [],
    relativePaths: [...new Set([...references].map((match) => match[1] ?? ""))],
  };
}

function blocksIn(text: string): Block[] {
  return [...text.matchAll(BLOCK)].map(([block]) => {
    const code = block.replace(/\/\*[^]*?\*\//g, "");
    return {
      isGlobal: /^\s*declare global/.test(code),
      words: [...new Set([...identifiersIn(code), ...(code.match(/\$[\w$]*/g) ?? [])])],
      extended: [...code.matchAll(/interface ([\w$]+)(?:<[^{]*?>)?\s+extends\b/g)].map(
        (match) => match[1] ?? "",
      ),
    };
  });
}
