// A grammar's lexer is one `switch` over its states, of up to 360 KB. V8 optimises a hot function in the background,
// which at that size takes seconds and gigabytes, and a process cannot end before it is done. So the states are
// moved into small functions, of which only the few hot ones get optimised.
import {
  FUNCTION_TYPE,
  I32,
  NO_RESULT,
  OP,
  Reader,
  SECTION,
  list,
  number,
  readInstructions,
  readSections,
  sized,
  toBuffer,
  withSections,
} from "./wasm-binary.js";

const LARGE_FUNCTION_BYTES = 20_000;
const MIN_CASES = 50;
const PART_INSTRUCTIONS = 1500;

/** A module that does the same. */
export function splitLexers(module) {
  const sections = readSections(module);
  const listIn = (id, read) => new Reader(sections.find((each) => each.id === id).content).list(read);
  const valueTypes = (reader) => [...reader.sized()];
  const types = listIn(SECTION.types, (reader) => reader.byte() && [valueTypes(reader), valueTypes(reader)]);
  const typeOfFunction = listIn(SECTION.functions, (reader) => reader.number());
  const bodies = listIn(SECTION.code, (reader) => reader.sized());
  if (bodies.every(({ length }) => length < LARGE_FUNCTION_BYTES)) return module;
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const importedCount = imported.filter(({ kind }) => kind === "function").length;

  for (const [index, body] of bodies.slice().entries()) {
    if (body.length < LARGE_FUNCTION_BYTES) continue;
    const split = splitFunction(body, types[typeOfFunction[index]][0], importedCount + bodies.length);
    if (!split) continue;
    bodies[index] = split.body;
    bodies.push(...split.parts);
    typeOfFunction.push(...split.parts.map(() => types.length));
    types.push([split.locals, split.locals]);
  }

  const changed = {
    [SECTION.types]: toBuffer(list(types.map((type) => [FUNCTION_TYPE, type.map(list)]))),
    [SECTION.functions]: toBuffer(list(typeOfFunction.map(number))),
    [SECTION.code]: Buffer.concat([toBuffer(number(bodies.length)), ...bodies.map(sized)]),
  };
  const rewritten = withSections(
    module,
    sections.map(({ id, content }) => ({ id, content: changed[id] ?? content })),
  );
  if (!WebAssembly.validate(rewritten)) throw new Error("Splitting a lexer gave invalid WebAssembly.");
  return rewritten;
}

/**
 * Each part takes all the locals and gives them back. Two more hold a code for where to go next, to a case or out
 * of the switch, and the value that a branch carries there. The function keeps a loop that calls the code's part.
 */
function splitFunction(body, parameters, firstPartIndex) {
  const reader = new Reader(body);
  const declared = reader.list(() => Array(reader.number()).fill(reader.byte())).flat();
  const found = findSwitch(readInstructions(reader));
  if (!found) return undefined;
  const { before, selector, table, cases, after, resultOf } = found;
  const locals = [...parameters, ...declared, I32, I32];
  const [carried, next] = [number(locals.length - 2), number(locals.length - 1)];
  // A target is the number of a case, or past the cases a block around them. Its code is its place in this list.
  const targets = [...new Set(cases.flatMap((_, index) => targetsOf(cases, index)))];
  const codes = [...table, ...targets.filter((target) => !table.includes(target))];
  const groups = inGroups(cases);
  const exits = [...new Set(codes.filter((target) => target >= cases.length))];
  const labelOf = (target) =>
    target < cases.length
      ? groups.findIndex(({ end }) => target < end)
      : groups.length + exits.indexOf(target);
  const labels = groups.length + exits.length;
  const lastCode = [OP.const, number(table.length - 1)];
  const getLocals = locals.map((_, index) => [OP.localGet, number(index)]);
  const setLocals = locals.map((_, index) => [OP.localSet, number(index)]).toReversed();
  const rewritten = [
    list([...declared, I32, I32].map((type) => [1, type])),
    before,
    [OP.block, NO_RESULT],
    [selector, OP.localTee, next, lastCode, OP.localGet, next, lastCode, OP.lessUnsigned, OP.select],
    [OP.localSet, next, OP.loop, NO_RESULT, blocks(labels), OP.localGet, next],
    branch(OP.brTable, codes.map(labelOf)),
    groups.map((_, index) => [
      [OP.end, getLocals, OP.call, number(firstPartIndex + index), setLocals],
      branch(OP.br, [labels - index - 1]),
    ]),
    exits.map((target, index) => [
      [OP.end, resultOf(target) === NO_RESULT ? [] : [OP.localGet, carried]],
      branch(OP.br, [exits.length - index + target - cases.length]),
    ]),
    [OP.end, OP.end],
    after,
  ];
  const parts = groups.map((group) => toBuffer(partOf(group, found, codes, getLocals, carried)));
  return { body: toBuffer(rewritten), parts, locals };
}

function partOf({ start, end }, { cases, resultOf }, codes, getLocals, carried) {
  const own = cases.slice(start, end);
  const isOwn = (target) => target >= start && target < end;
  const targets = own.flatMap((_, index) => targetsOf(cases, start + index));
  const exits = [...new Set([end, ...targets.filter((target) => !isOwn(target))])];
  const labelOf = (target) => (isOwn(target) ? target - start : own.length + exits.indexOf(target));
  const lowest = Math.max(0, codes.findIndex(isOwn));
  const entries = codes.slice(lowest, codes.findLastIndex(isOwn) + 1);
  return [
    [list([]), exits.map((target) => [OP.block, resultOf(target)]).toReversed(), blocks(own.length)],
    [getLocals.at(-1), OP.const, number(lowest), OP.subtract],
    branch(OP.brTable, [...entries.map((target) => (isOwn(target) ? target - start : 0)), 0]),
    own.map((instructions, index) => [
      OP.end,
      instructions.map(({ op, depths, nesting, bytes }) => {
        const moved = (depth) =>
          depth < nesting ? depth : labelOf(start + index + 1 + depth - nesting) - index - 1 + nesting;
        return depths ? branch(op, depths.map(moved)) : bytes;
      }),
    ]),
    exits.map((target) => [
      [OP.end, resultOf(target) === NO_RESULT ? [] : [OP.localSet, carried]],
      [getLocals.slice(0, -1), OP.const, number(codes.indexOf(target)), OP.return],
    ]),
    OP.end,
  ];
}

/** A switch is a run of blocks around a table of branches. Each case follows the end of one block. */
function findSwitch(instructions) {
  const at = instructions.findIndex(({ depths }) => depths?.length > MIN_CASES);
  if (at < 0) return undefined;
  const isControl = ({ op }) => op <= OP.return;
  const selectorStart = instructions.findLastIndex((each, index) => index < at && isControl(each)) + 1;
  let start = selectorStart;
  while (instructions[start - 1].op === OP.block && instructions[start - 1].bytes[1] === NO_RESULT) start--;
  const count = selectorStart - start;
  if (count < MIN_CASES) return undefined;
  // What a branch carries to each block around the cases, innermost first. The last is the function.
  const results = [I32];
  for (const { op, bytes } of instructions.slice(0, start + 1)) {
    if (opensBlock(op)) results.unshift(op === OP.loop ? NO_RESULT : bytes[1]);
    else if (op === OP.end) results.shift();
  }
  const cases = [];
  let end = at + 1;
  for (let nesting = 0; cases.length < count; end++) {
    const { op, bytes, depths } = instructions[end];
    const outOfFunction = nesting + count - cases.length + results.length - 2;
    if (op === OP.end && nesting === 0) cases.push([]);
    else if (op === OP.return) cases.at(-1).push({ op: OP.br, depths: [outOfFunction], nesting });
    else cases.at(-1).push({ op, bytes, depths, nesting });
    if (opensBlock(op)) nesting++;
    else if (op === OP.end && nesting > 0) nesting--;
  }
  const bytesOf = (from, to) => instructions.slice(from, to).map(({ bytes }) => bytes);
  return {
    before: bytesOf(0, start),
    selector: bytesOf(selectorStart, at),
    table: instructions[at].depths,
    cases: cases.slice(0, -1),
    after: bytesOf(end),
    resultOf: (target) => results[target - count + 1] ?? NO_RESULT,
  };
}

/** Where a case may go: on to the next, or by a branch out of its own blocks. */
function targetsOf(cases, index) {
  const leaving = cases[index].flatMap(({ depths = [], nesting }) => depths.map((depth) => depth - nesting));
  return [0, ...leaving.filter((distance) => distance >= 0)].map((distance) => index + 1 + distance);
}

function inGroups(cases) {
  const groups = [];
  let size = Infinity;
  cases.forEach(({ length }, index) => {
    if (size > PART_INSTRUCTIONS) {
      groups.push({ start: index });
      size = 0;
    }
    groups.at(-1).end = index + 1;
    size += length;
  });
  return groups;
}

const opensBlock = (op) => op >= OP.block && op <= OP.if;
const blocks = (count) => Array.from({ length: count }, () => [OP.block, NO_RESULT]);
const branch = (op, depths) => [op, op === OP.brTable ? number(depths.length - 1) : [], depths.map(number)];
