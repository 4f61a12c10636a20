// How the old parameters become the new ones, and what that does to the arguments of one call.
import { PleatError } from "../../base/errors.ts";
import type { SignatureRules, WrittenArgument, WrittenParameter } from "../../model/parameters.ts";

/** A parameter of the new list. */
export interface Successor extends WrittenParameter {
  /** Its place in the old list; undefined for a new one. */
  readonly was: number | undefined;
  /** What a call passes that has no argument for it. */
  readonly argument: string | undefined;
}

export function takesArguments({ passed }: WrittenParameter): boolean {
  return passed !== "mark" && passed !== "receiver";
}

function isRest({ passed }: WrittenParameter): boolean {
  return passed === "rest" || passed === "keywordRest";
}

/** A list of nothing but the names of typed parameters is an order, and no wish to drop their types. */
export function withDeclarations(value: string, old: readonly WrittenParameter[]): string {
  const kept = value.split(",").map((word) => old.find(({ name }) => name === word.trim()));
  const isTyped = ({ text, name }: WrittenParameter): boolean =>
    text
      .replace(/=[^]*/, "")
      .replace(/^[*.]+/, "")
      .trim() !== name;
  return kept.every((each) => each !== undefined) && kept.some(isTyped)
    ? kept.map(({ text }) => text).join(", ")
    : value;
}

/** By name; those without one by their text, and then in order. */
export function successorsOf(
  old: readonly WrittenParameter[],
  wanted: readonly WrittenParameter[],
  given: Readonly<Record<string, string>>,
): Successor[] {
  const names = wanted.flatMap(({ name }) => (name === undefined || name === "_" ? [] : name));
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new PleatError("INVALID_INPUT", `The new list has ${repeated} twice.`);
  const stray = Object.keys(given).find((name) => !names.includes(name));
  if (stray) throw new PleatError("INVALID_INPUT", `"arguments" has ${stray}, which is not in the new list.`);
  const places: (number | undefined)[] = wanted.map(() => undefined);
  const isNameless = ({ name }: WrittenParameter): boolean => name === undefined || name === "_";
  const tests: ((a: WrittenParameter, b: WrittenParameter) => boolean)[] = [
    (a, b) => (isNameless(a) ? a.text === b.text : a.name === b.name),
    (a, b) => (a.passed === "receiver" || isRest(a)) && a.passed === b.passed,
    (a, b) =>
      isNameless(a) &&
      takesArguments(a) &&
      !Object.hasOwn(given, b.name ?? "") &&
      (isNameless(b) ? takesArguments(b) : b.text.endsWith(` ${a.text}`)),
  ];
  for (const isSame of tests) {
    for (const [index, parameter] of wanted.entries()) {
      const at = old.findIndex((each, place) => !places.includes(place) && isSame(each, parameter));
      if (at >= 0) places[index] ??= at;
    }
  }
  return wanted.map((parameter, index) => ({
    ...parameter,
    was: places[index],
    argument:
      parameter.name !== undefined && Object.hasOwn(given, parameter.name)
        ? given[parameter.name]?.trim()
        : undefined,
  }));
}

export function lacksArgument(parameter: Successor): boolean {
  return (
    parameter.was === undefined &&
    parameter.argument === undefined &&
    takesArguments(parameter) &&
    !isRest(parameter) &&
    !parameter.isOptional
  );
}

/** Whether every call that fitted the old list still means the same. */
export function isCompatible(old: readonly WrittenParameter[], successors: readonly Successor[]): boolean {
  const [before, after] = [old.filter(takesArguments), successors.filter(takesArguments)];
  return (
    before.length <= after.length &&
    after.every((each, index) => {
      const was = before[index];
      return was
        ? each.was === old.indexOf(was) && each.passed === was.passed && (each.isOptional || !was.isOptional)
        : each.isOptional || isRest(each);
    })
  );
}

/** An argument of the new call: an old one, perhaps with its keyword taken off or put on, or new text. */
export interface Passed {
  readonly old?: WrittenArgument | undefined;
  readonly text?: string | undefined;
  readonly keyword?: string | undefined;
}

export interface Call {
  /** The parameters as the called definition names them, in the places of the old list. */
  readonly names: readonly (string | undefined)[];
  readonly items: readonly WrittenArgument[];
  readonly passesReceiver: boolean;
  /** What it passes for a parameter that it had nothing for. */
  valueFor(parameter: Successor): string | undefined;
}

/** The new arguments, or the reason why there can be none. */
export function rearranged(
  rules: SignatureRules,
  old: readonly WrittenParameter[],
  successors: readonly Successor[],
  call: Call,
): Passed[] | string {
  const receiver = call.passesReceiver ? call.items.slice(0, 1) : [];
  if (receiver.some((each) => each.spreads ?? each.keyword)) return "its receiver is not passed plainly";
  const bound = bind(rules, old, call.items.slice(receiver.length), call.names);
  if (typeof bound === "string") return bound;
  const { taken, surplus, unpacked } = bound;
  const isKept = (index: number): boolean => successors.some(({ was }) => was === index);
  const mayBeUnpacked = (index: number): boolean =>
    unpacked.length > 0 && !taken.has(index) && takesArguments(old[index] as WrittenParameter);
  if (old.some((_, index) => mayBeUnpacked(index) && !isKept(index)))
    return "it unpacks keywords, which may hold a removed one";

  const slots = successors
    .filter(takesArguments)
    .flatMap((parameter): (Passed & { parameter: Successor; isMissing?: boolean })[] => {
      const { was, passed } = parameter;
      const own = was === undefined ? [] : (taken.get(was) ?? []);
      if (own.length > 0) return own.map((each) => ({ parameter, old: each, keyword: each.keyword }));
      const text =
        was !== undefined && (mayBeUnpacked(was) || isRest(parameter) || parameter.isOptional)
          ? undefined
          : call.valueFor(parameter);
      if (text !== undefined) return [{ parameter, text }];
      return passed === "rest" || passed === "keywordRest" ? [] : [{ parameter, isMissing: true }];
    });
  const required = slots.find(
    ({ isMissing, parameter: { isOptional, was } }) =>
      isMissing && !isOptional && (was === undefined || (old[was]?.isOptional && !mayBeUnpacked(was))),
  );
  if (required) return `it has no argument for ${required.parameter.name ?? "a parameter"}`;
  const lastPositional = slots.findLastIndex(
    ({ isMissing, parameter: { passed } }) => !isMissing && (passed === "position" || passed === "rest"),
  );
  const [positional, named]: [Passed[], Passed[]] = [[], []];
  let isByKeyword = false;
  for (const [index, { parameter, isMissing, ...slot }] of slots.entries()) {
    if (index <= lastPositional || (surplus.length > 0 && !rules.byKeyword)) {
      if (isMissing && rules.absent === undefined)
        return `it has no argument for ${parameter.name ?? "a parameter"}`;
      positional.push(isMissing ? { text: rules.absent } : { ...slot, keyword: undefined });
      continue;
    }
    isByKeyword ||= isMissing === true || slot.keyword !== undefined || parameter.passed !== "either";
    const keyword =
      slot.keyword ?? (parameter.was === undefined ? undefined : call.names[parameter.was]) ?? parameter.name;
    if (!isMissing) (isByKeyword ? named : positional).push(isByKeyword ? { ...slot, keyword } : slot);
  }
  // Keywords stay in the order that the caller gave them, which is the order of their effects.
  named.sort((a, b) => (a.old?.start ?? Infinity) - (b.old?.start ?? Infinity) || 0);
  const asItWas = (each: WrittenArgument): Passed => ({ old: each });
  return [
    ...receiver.map(asItWas),
    ...positional,
    ...surplus.map(asItWas),
    ...named,
    ...unpacked.map(asItWas),
  ];
}

/** The arguments by the places of their parameters. */
function bind(
  rules: SignatureRules,
  old: readonly WrittenParameter[],
  items: readonly WrittenArgument[],
  names: Call["names"],
):
  | { taken: Map<number, WrittenArgument[]>; surplus: WrittenArgument[]; unpacked: WrittenArgument[] }
  | string {
  const placesOf = (...kinds: WrittenParameter["passed"][]): number[] =>
    [...old.keys()].filter((index) => kinds.includes(old[index]?.passed ?? "mark"));
  const [positions, [rest], [keywordRest]] = [
    placesOf("position", "either"),
    placesOf("rest"),
    placesOf("keywordRest"),
  ];
  const bound = {
    taken: new Map<number, WrittenArgument[]>(),
    surplus: [] as WrittenArgument[],
    unpacked: [] as WrittenArgument[],
  };
  for (const item of items) {
    if (item.spreads === "positions" && positions.length > 0) return "it unpacks its arguments";
    const place =
      item.spreads === "keywords"
        ? undefined
        : item.keyword === undefined
          ? (positions.shift() ?? rest)
          : (placesOf("either", "keyword").find((index) => names[index] === item.keyword) ?? keywordRest);
    if (place !== undefined) bound.taken.set(place, [...(bound.taken.get(place) ?? []), item]);
    else if (item.spreads === "keywords") bound.unpacked.push(item);
    else if (rules.absent === undefined) return "its arguments do not fit the old list";
    else bound.surplus.push(item);
  }
  const isLacking = positions.some((index) => !old[index]?.isOptional && !bound.taken.has(index));
  return isLacking && rules.absent === undefined && bound.unpacked.length === 0
    ? "its arguments do not fit the old list"
    : bound;
}

/** What the new arguments change about the effects of the old ones. */
export function lostEffect(
  items: readonly WrittenArgument[],
  passed: readonly Passed[],
  isFixed: (item: WrittenArgument) => boolean,
): string | undefined {
  const kept = passed.flatMap(({ old }) => old ?? []);
  if (items.some((item) => item.effect === "acts" && !kept.includes(item)))
    return "an argument that may have effects was dropped";
  const isCrossed = (a: WrittenArgument, b: WrittenArgument): boolean =>
    a.start > b.start &&
    a.effect !== "none" &&
    b.effect !== "none" &&
    (a.effect === "acts" || b.effect === "acts") &&
    ![a, b].some(isFixed);
  const isReordered = kept.some((a, index) => kept.slice(index + 1).some((b) => isCrossed(a, b)));
  return isReordered ? "arguments that may have effects now run in another order" : undefined;
}
