import type { Span } from "../base/positions.ts";
import type { EditSource } from "./editor.ts";
import type { Parameter, SymbolFact } from "./facts.ts";

/** One entry of a parameter list. */
export interface WrittenParameter extends Span {
  /** Undefined for a pattern, and where only the type is given. */
  readonly name: string | undefined;
  /** As it would stand alone in a list. */
  readonly text: string;
  /** A `mark`, such as Python's `*` and `/`, and a `receiver` take no argument. */
  readonly passed: Parameter["passed"] | "mark" | "receiver";
  readonly isOptional?: boolean;
  readonly defaultValue?: string | undefined;
}

export interface WrittenArgument extends Span {
  readonly keyword?: string | undefined;
  readonly spreads?: "positions" | "keywords" | undefined;
  /** `acts`: it calls, assigns or waits. `reads`: something that acts could change its value. */
  readonly effect: "acts" | "reads" | "none";
  /** It may lack brackets only while it is the sole argument. */
  readonly needsBrackets?: boolean;
}

/** Its range holds the brackets, where there are any. */
export interface List<Item> extends Span {
  readonly items: readonly Item[];
}

/** A call that passes its last arguments on to a function that it is given, as `partial(f, 1)` does. */
export interface Forwarding {
  readonly list: List<WrittenArgument>;
  /** How many of the arguments are its own. */
  readonly leading: number;
  /** More arguments may follow later. */
  readonly isPartial: boolean;
}

/** One file's parameter lists and calls. */
export interface CallSyntax {
  /** One list for each overload. */
  parametersOf(symbol: SymbolFact): List<WrittenParameter>[];
  /** The arguments of the call whose callee ends with the name at `start`. */
  argumentsAt(start: number): List<WrittenArgument> | undefined;
  /** The call that passes arguments on to the name at `start`. */
  forwardedAt?(start: number): Forwarding | undefined;
  /** The variable to which the name at `start` is assigned, where that takes its type from it. */
  aliasAt(start: number): Span | undefined;
}

export interface MethodReference extends Span {
  /** `receiver` is a free name, for where the lambda is given the object too. */
  asLambda(names: readonly string[], receiver: string, args: readonly string[]): string | undefined;
}

/** How a language declares parameters and passes arguments. */
export interface SignatureRules {
  read(source: EditSource): CallSyntax;
  /** A list without its brackets; undefined where it is none. */
  parse(list: string, path: string, isMethod: boolean): WrittenParameter[] | undefined;
  /** A parameter as another definition must write it: one without a body, say, or without names. */
  adapt?(
    parameter: WrittenParameter,
    symbol: SymbolFact,
    own: readonly WrittenParameter[],
    path: string,
  ): string;
  /** Without this, arguments go by position alone. */
  readonly byKeyword?: (name: string, value: string) => string;
  /** The argument that asks for a parameter's default. Where there is one, calls need not pass the right number. */
  readonly absent?: string;
  /** Whether `Type.method(object)` passes the receiver as an argument. */
  readonly passesReceiver?: boolean;
  /** The words by which a type's own code calls its constructor, and a subtype's calls that of its base. */
  readonly constructorCalls?: { readonly own?: string; readonly base?: string; readonly isImplied?: boolean };
  /** Matches a function's code where a call in it may assign to this local. Without it, none can. */
  sharesLocal?(name: string): RegExp;
  /** What a doc comment says of one parameter, with its whole lines. */
  docOf?(name: string): RegExp;
  /** The start of a lambda, where one can implement an interface that has one method. */
  readonly lambda?: RegExp;
  /** The reference such as `Cart::add` whose name is at `start`, where a lambda could do the same. */
  referenceAt?(source: EditSource, start: number, isStatic: boolean): MethodReference | undefined;
  /** Words that are the language's own, though a module may export the like. */
  readonly predeclared?: ReadonlySet<string>;
  /** The import of the standard library's package of this name. */
  standardImport?(name: string): string | undefined;
}
