import { childPath } from "../../base/paths.ts";
import { contains } from "../../base/positions.ts";
import { CERTAIN, type LivenessRules, type SurveyedSymbol, likely } from "../../model/liveness.ts";
import { directoryWith } from "../../syntax/module-rules.ts";

const INERT_ATTRIBUTES =
  /#\[(?:derive|inline|doc|must_use|repr|cfg|cold|deprecated|track_caller|non_exhaustive|serde|warn|deny)\b[^\]]*\]/g;
const KEPT =
  /\b(?:no_mangle|export_name|used|dead_code|unused|cfg\(test\)|proc_macro\w*|macro_export)\b|cfg\(test\)/;

/** In an `impl` of a trait, or that block itself. Whatever asks for the trait may call it. */
function implementsTrait(symbol: SurveyedSymbol): boolean {
  return symbol.file.symbols.some((block) => block.name.startsWith("impl ") && contains(block, symbol));
}

export const liveness: LivenessRules = {
  isPublicName: () => false,
  isSealed: (member) => !implementsTrait(member),
  survey: ({ files, isClosed, textOf }) => ({
    useOfExports: () => undefined,
    useOfFile: (_, text) => (/^#!\[allow\([^)]*\b(?:dead_code|unused)\b/m.test(text) ? CERTAIN : undefined),
    useOfSymbol(symbol) {
      const { name, kind, file, signature, start, header } = symbol;
      const attributes = textOf(file.path)?.slice(start, header.start) ?? "";
      if (name === "main" || name.startsWith("_") || KEPT.test(attributes) || implementsTrait(symbol))
        return CERTAIN;
      const crate = directoryWith("Cargo.toml", file.path, files) ?? "";
      const isLibrary =
        files.hasFile(childPath(crate, "src/lib.rs")) ||
        /^\[lib\]/m.test(files.manifest(childPath(crate, "Cargo.toml")) ?? "");
      if (isLibrary && !isClosed && signature.startsWith("pub ")) return CERTAIN;
      if (/\w/.test(attributes.replace(INERT_ATTRIBUTES, "")))
        return likely("an attribute's macro may use it");
      // Only its methods are named where it is used.
      return kind === "interface" ? likely("a trait is used without being named") : undefined;
    },
  }),
};
