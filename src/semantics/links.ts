import { type ReferenceKind, hasFlag, isTypeKind } from "../model/facts.ts";
import {
  type FileOutline,
  type IndexedSymbol,
  type LocatedReference,
  isLibraryFile,
  parentOf,
} from "../model/outline.ts";
import { chooseNamesakes } from "./namesakes.ts";
import type { DeepResolver, Resolver } from "./resolver.ts";
import {
  UNKNOWN_VALUE,
  type Value,
  alternativesOf,
  isOnlyType,
  mapAlternatives,
  preferring,
} from "./values.ts";

/** An edge of the graph: one place in a file, and what it refers to. */
export interface Link {
  readonly path: string;
  readonly kind: ReferenceKind;
  /** The identifier as it is written at `start`. */
  readonly name: string;
  readonly start: number;
  readonly line: number;
  /** The index of the symbol around it in its own file, or -1. */
  readonly within: number;
  readonly isCall: boolean;
  readonly isCertain: boolean;
  /** A framework makes it, as when a request reaches its handler. */
  readonly isImplied?: boolean;
  /** Absent for a loose link, which may mean any symbol of its name. */
  readonly target?: { readonly path: string; readonly key: number };
}

export function linksOf(
  resolver: Resolver,
  file: FileOutline,
  references: readonly LocatedReference[],
): Link[] {
  const links: Link[] = [];
  const { path } = file;
  for (const reference of references) {
    const { kind, name, start, line, within } = reference;
    if (name === "" || (resolver.isShallow && reference.term.op === "property")) continue;
    const isCall = kind === "call" || reference.arguments !== undefined;
    const alternatives = alternativesOf(referent(resolver, file, reference));
    const isCertain = alternatives.length === 1;
    let isLoose = false;
    for (const value of alternatives) {
      // What is called through an object without a name may be any method that has the shape.
      isLoose ||= mayBeAnySymbol(value) || (isCall && value.is === "property");
      if (value.is !== "symbols") continue;
      for (const symbol of value.symbols.length > 1 ? meantBy(reference, value.symbols) : value.symbols) {
        const target = { path: symbol.file.path, key: symbol.key };
        links.push({ path, kind, name, start, line, within, isCall, isCertain, target });
      }
    }
    if (isLoose && !reference.tentative)
      links.push({ path, kind, name, start, line, within, isCall, isCertain: false, target: undefined });
  }
  return links;
}

/** The index may have no edge for it, and keeps its name for a closer look. */
export function isDeferred({ name, tentative, term }: LocatedReference): boolean {
  return name !== "" && (tentative === true || term.op === "property");
}

/**
 * What a reference's name stands for. Where the project alone leaves that in doubt, the libraries are read too,
 * if they are open. What is theirs stays `external`.
 */
export function referent(resolver: Resolver, file: FileOutline, reference: LocatedReference): Value {
  const shallow = meaningIn(resolver, file, reference);
  const deeper = shallow.is === "union" || mayBeAnySymbol(shallow) ? resolver.deeperFor(file) : undefined;
  if (!deeper) return shallow;
  const items = alternativesOf(meaningIn(deeper, file, reference)).map((value): Value => {
    if (value.is === "module")
      return deeper.modules.isLibrary(value) ? { is: "external", name: reference.name } : value;
    if (value.is !== "symbols") return value;
    const own = value.symbols.filter((symbol) => !isLibraryFile(symbol.file));
    if (own.length > 0) return { ...value, symbols: own };
    return mayBeOverridden(deeper, value.symbols) ? UNKNOWN_VALUE : { is: "external", name: reference.name };
  });
  return items.length > 1 ? { is: "union", items } : (items[0] ?? shallow);
}

/** A module that is a single value stands for that value. */
function meaningIn(resolver: Resolver, file: FileOutline, reference: LocatedReference): Value {
  const found = mapAlternatives(resolver.evaluate(reference.term, file), (value) => {
    if (reference.kind === "call" && reference.term.op === "import" && isOnlyType(value))
      return { is: "external", name: reference.name };
    // A subtype may declare as a symbol what is known only as a property.
    if (value.is === "property" && value.isOpen) return UNKNOWN_VALUE;
    return value.is === "module" ? (resolver.modules.wholeValue(value) ?? value) : value;
  });
  if (!file.language.modules.namesakes) return found;
  // Not `unionOf`, which would take namesakes for one thing again.
  const items = alternativesOf(found).flatMap((value) =>
    value.is === "symbols" ? chooseNamesakes(resolver, file, reference, value.symbols) : value,
  );
  return items.length > 1 ? { is: "union", items } : (items[0] ?? found);
}

/** Whether a call of a library's method may run one of the project's. */
function mayBeOverridden(resolver: DeepResolver, [method]: readonly IndexedSymbol[]): boolean {
  const base = method?.kind === "method" ? parentOf(method) : undefined;
  if (!method || !base) return false;
  if (base.file.language.modules.implementsImplicitly) return base.kind === "interface";
  return resolver.around.symbolsNamed(method.name).some((other) => {
    const types = other.file.symbols.slice(other.parent, other.parent + 1);
    const lineage = types[0]?.bases ? resolver.members.lineage({ is: "instance", types }) : [];
    return lineage.some(({ value }) => value.is === "instance" && value.types.includes(base));
  });
}

/** A member that its receiver's type lacks may belong to a subtype; one that a module lacks is just gone. */
function mayBeAnySymbol(value: Value): boolean {
  return (
    value.is === "unknown" ||
    (value.is === "missing" && value.from !== undefined && value.from.is !== "module")
  );
}

/** Of declarations that share a name, those that this kind of use can mean. */
export function meantBy(
  { kind }: LocatedReference,
  symbols: readonly IndexedSymbol[],
): readonly IndexedSymbol[] {
  switch (kind) {
    case "import":
      return symbols;
    case "type":
    case "extends":
      return preferring(symbols, (symbol) => isTypeKind(symbol.kind));
    case "write":
      return preferring(
        symbols,
        (symbol) => !hasFlag(symbol, "getter") && symbol.kind !== "interface" && symbol.kind !== "type",
      );
    default:
      return preferring(
        symbols,
        (symbol) => !hasFlag(symbol, "setter") && !["interface", "type", "namespace"].includes(symbol.kind),
      );
  }
}
