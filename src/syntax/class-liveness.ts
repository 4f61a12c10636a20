import { type SymbolFact, hasFlag } from "../model/facts.ts";
import {
  CERTAIN,
  type LivenessRules,
  PUBLIC,
  type SurveyedSymbol,
  type Use,
  likely,
  possible,
} from "../model/liveness.ts";

/** What keeps code alive in a language where all of it lies in classes. */
export interface ClassConventions {
  /** The method at which a program starts. */
  readonly entry: string;
  /** Annotations that tell no framework about their symbol. */
  readonly inertAnnotations: RegExp;
  /** Library types that call nothing on their subtypes but what those mark as overriding. */
  readonly plainBases: RegExp;
  /** `head` is its annotations and its signature. */
  useOf(symbol: SurveyedSymbol, head: string): Use | undefined;
}

const SIDE_PROGRAM = /(?:^|[/.])(?:tests?|examples?|samples?|demos?|tools?|benchmarks?)\//i;

export function classLiveness(conventions: ClassConventions): LivenessRules {
  const { entry, inertAnnotations, plainBases } = conventions;
  return {
    plainBases,
    isPublicName: (name, { symbols }) =>
      symbols.some((each) => name.split("`")[0] === each.name && hasFlag(each, "exported")),
    isSealed: (member) => hasFlag(member, "private") || hasFlag(member, "static"),
    survey({ outlines, isClosed, textOf }) {
      const isProgram = outlines.some(
        ({ path, symbols }) => !SIDE_PROGRAM.test(path) && symbols.some(({ name }) => name === entry),
      );
      const outside = isClosed ? undefined : isProgram ? possible("another project can use it") : PUBLIC;
      return {
        useOfExports: () => outside,
        useOfFile: () => undefined,
        useOfSymbol(symbol, { isMember, ancestry }) {
          const text = textOf(symbol.file.path) ?? "";
          const isAnnotated = ({ start, header }: SymbolFact): boolean =>
            /\w/.test(text.slice(start, header.start).replace(inertAnnotations, ""));
          const inside = isMember
            ? [symbol]
            : symbol.file.symbols.filter(({ start, end }) => start >= symbol.start && end <= symbol.end);
          if (inside.some(({ name, kind }) => name === entry || kind === "test")) return CERTAIN;
          const own = conventions.useOf(symbol, text.slice(symbol.start, symbol.header.end));
          if (own) return own;
          // A static method is sealed, so the exports of its class leave it out.
          if (isMember && hasFlag(symbol, "exported") && outside === PUBLIC) return CERTAIN;
          if (inside.some(isAnnotated)) return likely("a framework may find it by an annotation");
          if (ancestry === "library") return likely("a library may find the subtypes of its own types");
          return isMember && hasFlag(symbol, "exported") ? outside : undefined;
        },
      };
    },
  };
}
