import { type Parameter, isRoutineKind } from "../../model/facts.ts";
import { type Binding, type Draft, type Space, Scope, isVisible } from "../drafts.ts";

/** A name to look up. `isCalled` tells a method from a field, where they may share it. */
export interface Query {
  readonly name: string;
  readonly at: number;
  readonly space: Space;
  readonly isCalled?: boolean;
}

export interface Meaning {
  readonly term: Draft;
  /** A parameter, local variable or type parameter, whose uses are no references. */
  readonly isLocal: boolean;
  /** For a local from outside a class: the inherited member that is meant instead, if there is one. */
  readonly hiddenBy?: Draft;
}

/** A place outside the file where a name may be found: a base, a wildcard import, a namespace. */
export type Fallback = (query: Query) => Draft | undefined;

/** A scope that may also hold names which its text does not show. */
export class Region extends Scope {
  readonly outer: Region | undefined;
  /** Asked when the region does not bind a name, before the regions around it. */
  readonly fallbacks: Fallback[] = [];
  /** Asked after everything else. One that cannot be seen into casts no doubt on what was found earlier. */
  readonly lastResorts: Fallback[] = [];
  /** What `this` is, in a type's body. */
  self: Draft | undefined;
  /** In a routine: its parameters so far. */
  parameters: Parameter[] | undefined;
  /** A value of the type of each of them. */
  parameterTypes: Draft[] | undefined;
  /** What it says that it returns, and what its statements return. */
  result: Draft | undefined;
  returned: Draft[] | undefined;
  /** Locals of the regions around it are out of reach, as in a function of Ruby or PHP. */
  hidesLocals = false;
  /** What the names that it does not bind have been found to mean. */
  meanings: Map<string, Meaning> | undefined;

  constructor(outer?: Region) {
    super(outer);
    this.outer = outer;
  }

  /** What a local holds that no name from elsewhere can hide. */
  latestLocal(name: string, at: number, space: Space): Draft | undefined {
    const latest = this.own(name)?.at(-1);
    if (latest) return latest.isLocal && isVisible(latest, at, space) ? latest.term : undefined;
    const isOpen = this.self !== undefined || this.hidesLocals || this.fallbacks.length > 0;
    return isOpen ? undefined : this.outer?.latestLocal(name, at, space);
  }

  /** The bindings made here that a use can mean. */
  visible({ name, at, space, isCalled }: Query): readonly Binding[] {
    const bindings = this.own(name);
    if (!bindings) return [];
    return bindings.filter(
      (binding) => isVisible(binding, at, space) && (isCalled === undefined || suitsUse(binding, isCalled)),
    );
  }
}

/** An import may be of a method or of a field. */
function suitsUse({ term, isLocal }: Binding, isCalled: boolean): boolean {
  if (isLocal) return !isCalled;
  return term.op !== "declared" || isRoutineKind(term.symbol.kind) === isCalled;
}
