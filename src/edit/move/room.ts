import { slice } from "../../base/positions.ts";
import { addressOf } from "../../index/outline.ts";
import { refusal } from "./needs.ts";
import { type Reading } from "./reading.ts";
import { type Relocation } from "./relocation.ts";

/** Refuses code that its new file or package cannot take. */
export function requireRoom(move: Relocation, readings: ReadonlyMap<string, Reading>): void {
  const whole = [...readings.values()].filter(({ file }) => move.files.has(file.path) && move.rules.packages);
  const arrivals = [
    ...move.pieces.map((piece) => ({ ...piece, path: piece.file.path, code: slice(piece.file.raw, piece) })),
    ...whole.map(({ file, outline }) => ({
      path: file.path,
      to: move.pathAfter(file.path),
      symbols: outline.childrenOf(),
      code: file.raw,
    })),
  ];
  for (const { path, to, symbols, code } of arrivals) {
    const [origin, taker] = [readings.get(path) as Reading, readings.get(to)];
    if (move.view.files.get(to) && (!taker || taker.outline.syntaxErrors.length > 0))
      throw refusal(`${to} could not be parsed.`);
    const editors = [origin.file.editor, taker?.file.editor];
    const [objection] = editors.flatMap(
      (editor) =>
        editor?.moving?.objection?.(code, origin.source, { path: to, text: taker?.file.visible }) ?? [],
    );
    if (objection) throw refusal(`code of ${path} cannot go to ${to}, as ${objection}.`);
    for (const symbol of symbols.filter((each) => move.isRehomed(each))) {
      const [name, { owner }] = [move.nameAfter(symbol, symbol.name), symbol];
      const type =
        owner &&
        move.view
          .symbolsNamed(owner)
          .find((each) => each.file.scope === symbol.file.scope && each.parent < 0);
      if (type && move.scopeAt(move.pathOf(type)) !== move.scopeAt(to))
        throw refusal(`${addressOf(symbol)} belongs to ${addressOf(type)}. Move the two together.`);
      const staying =
        move.rules.packages && !owner
          ? move.view.files
              .inScope(symbol.file.scope)
              .flatMap((file) => move.view.outline(file.path)?.childrenOf() ?? [])
          : [];
      const member = staying.find(
        (each) => each.owner === name && move.scopeAt(move.pathOf(each)) !== move.scopeAt(to),
      );
      if (member)
        throw refusal(`${addressOf(member)} belongs to ${addressOf(symbol)}. Move the two together.`);
      const holders = move.holdersOf(symbol).join(".");
      const rivals =
        holders === ""
          ? move.declaredIn(move.scopeAt(to), name)
          : (taker?.outline.named(name).filter((each) => each.qualifiedName === `${holders}.${name}`) ?? []);
      const rival =
        owner || name === "init"
          ? undefined
          : rivals.find(
              (each) =>
                each.file.scope !== symbol.file.scope || (holders !== "" && each.file !== symbol.file),
            );
      const imported =
        owner || holders
          ? undefined
          : taker?.entries.find(
              (entry) => entry.role === "binds" && entry.local === name && entry.symbol?.file !== symbol.file,
            );
      if (rival || imported)
        throw refusal(
          `the name ${name} is taken: ${rival ? `${addressOf(rival)} has it` : `${to} imports another`}. Rename one of them first.`,
        );
    }
  }
}
