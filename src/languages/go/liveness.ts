import { slice } from "../../base/positions.ts";
import {
  CERTAIN,
  PUBLIC,
  type LivenessRules,
  type SurveyedFile,
  likely,
  possible,
} from "../../model/liveness.ts";
import { isExportedName, isTestFile } from "./names.ts";

const STANDARD_METHODS =
  /^(?:String|GoString|Format|Error|Unwrap|Is|As|Len|Less|Swap|Push|Pop|Read|Write|Close|ServeHTTP|RoundTrip|Scan|Value|(?:Unm|M)arshal\w+)$/;
const SIDE_PROGRAM = /(?:^|\/)_?(?:examples?|tools?|scripts?|hack|testdata|docs?)\//;

export const liveness: LivenessRules = {
  isPublicName: isExportedName,
  isSealed: ({ name }) => !isExportedName(name),

  survey(project) {
    const isProgram = ({ module }: SurveyedFile): boolean => module.packageName === "main";
    const programs = project.outlines.filter(
      (file) => isProgram(file) && !isTestFile(file.path) && !SIDE_PROGRAM.test(file.path),
    );
    const hasProgram = programs.some(({ path }) => !/^\/\/go:build ignore/m.test(project.textOf(path) ?? ""));
    // A package at the module's root is there to be imported, whatever commands come with it.
    const isLibrary =
      !hasProgram || project.outlines.some((file) => !file.path.includes("/") && !isProgram(file));
    return {
      useOfExports(file) {
        if (project.isClosed || isProgram(file) || /(?:^|\/)internal\//.test(file.path)) return undefined;
        return isLibrary ? PUBLIC : possible("another module can import it");
      },
      useOfFile: ({ path }, text) =>
        /(?:^|\/)testdata\//.test(path) || /^\/\/go:build mage/m.test(text) ? CERTAIN : undefined,
      useOfSymbol(symbol, { isMember }) {
        const { name, kind, file, doc } = symbol;
        if (name === "_" || (!isMember && (name === "init" || (name === "main" && isProgram(file)))))
          return CERTAIN;
        const text = project.textOf(file.path) ?? "";
        const above = doc
          ? slice(text, doc)
          : text.slice(text.lastIndexOf("\n\n", symbol.start) + 1, symbol.start);
        if (/^\/\/(?:export|go:wasmexport) /m.test(above) || text.includes(`//go:linkname ${name}`))
          return CERTAIN;
        if (isMember && isExportedName(name))
          return STANDARD_METHODS.test(name)
            ? CERTAIN
            : likely("an interface of a library, or reflection, may call it");
        if (isMember && symbol.body && /^\{\s*\}$/.test(slice(text, symbol.body)))
          return likely("it may mark its type for an interface");
        return kind === "constant" && isInSeries(text, symbol.start)
          ? possible("it may hold a place in a series")
          : undefined;
      },
    };
  },
};

/** In a group that counts with `iota`, removing one constant changes the values of those after it. */
function isInSeries(text: string, offset: number): boolean {
  const start = text.lastIndexOf("\nconst (", offset);
  const end = text.indexOf("\n)", start);
  return start >= 0 && end > offset && /\biota\b/.test(text.slice(start, end));
}
