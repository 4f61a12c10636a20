import { slice } from "../base/positions.ts";
import { wordSet } from "../base/text.ts";
import { identifiersIn } from "../base/words.ts";
import { type Term, UNKNOWN } from "../model/terms.ts";
import { endOf, scanCode } from "./brackets.ts";
import {
  type Attribute,
  type Element,
  Markup,
  type MarkupNode,
  type Word,
  attributeOf,
  isElement,
} from "./markup.ts";
import { type Component, type Framework, type Piece, Script } from "./script.ts";
import { PROPS, camelCase, isIdentifier, matchesIn, pascalCase } from "./text.ts";
import {
  AS_KEY,
  AS_VALUE,
  addScript,
  appendComponent,
  appendExpression,
  appendTemplate,
  within,
} from "./template.ts";

const MACROS = wordSet(
  "defineEmits defineExpose defineOptions defineSlots defineModel definePageMeta definePage",
);
/** The elements whose names components often have too. */
const NATIVE =
  wordSet(`a address article aside audio body button canvas caption circle code col data details dialog
  ellipse figure filter footer form head header html image img input label legend line link main map mark marker mask
  menu meta meter nav object option output path pattern picture polygon progress rect search section select slot source
  span summary svg switch symbol table template text textarea time title track video view component`);
const DIRECTIVE = /^(v-[\w-]+:?|[:.@#])(\[[^\]]*\]|[^.]*)/;
const LOOP = /^(\s*\(?)([^]*?)\)?\s+(?:in|of)\s+(?=\S)/;
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export function readVue(text: string): Script {
  const markup = new Markup(text, { expressions: "mustaches", isStrict: true, isRaw });
  const script = new Script(text, markup);
  const blocks = markup.nodes.filter(isElement);
  for (const block of blocks) addScript(script, block);
  const scripts = blocks.filter(({ name }) => name.text === "script");
  const hasOptions = scripts.some((block) => !attributeOf(block, "setup")) || scripts.length === 0;
  script.thisIsComponent = hasOptions;
  script.append("\n");
  declareProps(script);
  unwrapOptions(script);

  const bound = new Set(script.regions.flatMap((region) => identifiersIn(slice(text, region))));
  const tags = new Set<string>();
  const generics = scripts.map((block) => attributeOf(block, "generic")?.value?.text ?? "").join(" ");
  script.framework = framework(tags, new Set(identifiersIn(generics)), hasOptions);
  appendTemplate(script, () => {
    for (const { name, content, children } of blocks) {
      if (name.text === "template") translate(script, children, bound, tags);
      if (content && name.text === "template") script.unread.push(content);
      if (content && name.text === "style") {
        for (const { start, groups } of matchesIn(text, [content], /(v-bind\(\s*["']?)([\w$.]+)/g)) {
          const [opener = "", path = ""] = groups;
          appendExpression(script, {
            start: start + opener.length,
            end: start + opener.length + path.length,
          });
        }
      }
    }
  });
  return script;
}

function isRaw(element: Element, depth: number): boolean {
  if (depth > 0)
    return attributeOf(element, "v-pre") !== undefined && !/^(?:div|span)$/.test(element.name.text);
  return element.name.text !== "template" || (attributeOf(element, "lang")?.value?.text ?? "html") !== "html";
}

function declareProps(script: Script): void {
  const { text } = script;
  const [call] = matchesIn(text, script.regions, /\bdefineProps\s*([<(])\s*/g);
  if (!call) return;
  const isType = call.groups[0] === "<";
  const given = { start: call.end, end: scanCode(text, call.end, isType ? />\s*\(\s*\)/y : /,/y) };
  if (given.end === given.start || given.end >= text.length) return;
  if (isType) script.append(`type ${PROPS} = `, given, "\n");
  else if (text[given.start] !== "[") script.append(`const ${PROPS} = `, given, "\n");
  else {
    script.append(`const ${PROPS} = {`);
    for (const name of matchesIn(text, [given], /(?<=["'])[\w$]+(?=["'])/g)) script.append(name, ": 0,");
    script.append("}\n");
  }
}

/** The object in `export default defineComponent({…})` has symbols only without the call around it. */
function unwrapOptions(script: Script): void {
  const pattern = /(?<=\bexport\s+default\s+)define(?:Nuxt)?Component(?=\(\s*\{)/g;
  for (const callee of matchesIn(script.text, script.regions, pattern)) {
    if (script.text[scanCode(script.text, callee.end + 1, /,\s*[^\s)]/y)] !== ")") continue;
    script.append(";", callee, ";");
    script.overwrite(callee);
    const comma = scanCode(script.text, callee.end + 1, /,/y);
    if (script.text[comma] === ",") script.overwrite({ start: comma, end: comma + 1 });
  }
}

function translate(
  script: Script,
  nodes: readonly MarkupNode[],
  bound: ReadonlySet<string>,
  tags: Set<string>,
): void {
  for (const node of nodes) {
    if (!isElement(node)) {
      appendExpression(script, decoded({ ...node, text: slice(script.text, node) }));
      continue;
    }
    if (attributeOf(node, "v-pre")) continue;
    const loop = attributeOf(node, "v-for")?.value;
    if (loop) appendLoop(script, decoded(loop));
    script.append("{");
    const props = node.attributes.flatMap((attribute) => translateAttribute(script, attribute, bound) ?? []);
    const { text: tag } = node.name;
    const spelled = tag.includes(".") ? tag : pascalCase(tag);
    if (/[A-Z.-]/.test(tag) || (bound.has(spelled) && !NATIVE.has(tag))) {
      const isCamel = !bound.has(spelled) && bound.has(camelCase(tag));
      tags.add(isCamel ? camelCase(tag) : (spelled.split(".")[0] ?? ""));
      appendComponent(script, node, isCamel ? camelCase(tag) : spelled, props);
    }
    const slot = node.attributes.find(({ name }) => /^(?:#|v-slot\b|slot-scope$)/.test(name.text))?.value;
    if (slot) script.append("(async (", decoded(slot), ") => {");
    translate(script, node.children, bound, tags);
    script.append(slot ? "});}" : "}");
  }
}

function appendLoop(script: Script, loop: Word): void {
  const [head, opener = "", names = ""] = LOOP.exec(loop.text) ?? [];
  if (head === undefined) return void script.errors.push({ start: loop.start, message: "v-for needs `in`" });
  const first = scanCode(names, 0, /,/y);
  const others = within(loop, opener.length + first, opener.length + names.length);
  const item =
    names.slice(0, first).trim() === "" ? "[]" : within(loop, opener.length, opener.length + first);
  script.append(
    "for (const ",
    item,
    " of (",
    within(loop, head.length),
    "\n)) for (const [",
    others,
    "] of []) ",
  );
}

/** Returns the prop that it sets, if it may set one. */
function translateAttribute(
  script: Script,
  { name, value }: Attribute,
  bound: ReadonlySet<string>,
): Piece | undefined {
  const [, prefix, argument = ""] = DIRECTIVE.exec(name.text) ?? [];
  if (prefix === undefined) {
    // A template ref fills the variable of its name.
    if (name.text === "ref" && value && bound.has(value.text))
      appendExpression(script, { ...value, mark: { tentative: true } });
    return { ...name, text: camelCase(name.text) };
  }
  const key = within(name, prefix.length, prefix.length + argument.length);
  const directive = prefix.replace(/(?<=.):$/, "");
  if (argument.startsWith("[")) appendExpression(script, within(key, 1, argument.length - 1));
  const own = camelCase(directive);
  if (directive.startsWith("v-") && bound.has(own) && isIdentifier(own))
    appendExpression(script, { ...within(name, 0, directive.length), text: own, mark: { tentative: true } });
  if (/^(?:#|v-slot|v-for)$/.test(directive)) return undefined;
  if (value && /^(?:@|v-on)$/.test(directive) && argument !== "") {
    const isFunction = endOf(/\s*(?:async\s+)?function\b/y, value.text, 0) !== undefined;
    script.append(`(async ($event) => {${isFunction ? "void " : ""}`, decoded(value), "\n});");
  } else if (value) appendExpression(script, decoded(value));
  if (!/^(?:[:.]|v-bind|v-model)$/.test(directive) || argument === "") return undefined;
  const prop = { ...key, text: camelCase(argument) };
  if (value || !isIdentifier(prop.text) || prop.text === "class") return prop;
  appendExpression(script, { ...prop, ...AS_VALUE });
  return { ...prop, ...AS_KEY };
}

/** With its character references read, and as long as before. */
function decoded(word: Word): Word {
  const text = word.text.replace(/(?:&(?:amp|lt|gt|quot|apos);)+=?/g, (run) =>
    run.replace(/&(\w+);/g, (_, name: string) => ENTITIES[name] ?? "").padEnd(run.length),
  );
  return { ...word, text };
}

function framework(tags: ReadonlySet<string>, generics: ReadonlySet<string>, hasOptions: boolean): Framework {
  return {
    supplied(name, props) {
      if (name === "defineProps") return { op: "callable", of: props };
      if (name !== "withDefaults") return MACROS.has(name) || generics.has(name) ? UNKNOWN : undefined;
      const parameters = ["props", "defaults"].map((each) => ({ name: each, passed: "position" as const }));
      return { op: "callable", of: props, parameters, args: [UNKNOWN, props] };
    },
    inTemplate(term, component) {
      // An application may register any component for all of its templates, and any `$name`.
      if (term.op === "global" && (tags.has(term.name) || term.name.startsWith("$"))) return UNKNOWN;
      if (term.op === "global") return lookUp(term, component, hasOptions);
      // A template sees through refs.
      const isVariable = "of" in term && (term.of.op === "symbol" || term.of.op === "import");
      if (!isVariable || !/^(?:member|iterated|element)$/.test(term.op)) return term;
      const held: Term = { ...term, of: { op: "member", of: term.of, name: "value" } };
      return { op: "first", items: term.op === "member" ? [term, held] : [held, term] };
    },
  };
}

/** Options may bring names that the text does not show, through `data()`, `setup()` and mixins. */
function lookUp(term: Term & { op: "global" }, component: Component, hasOptions: boolean): Term {
  const own = component.option(term.name) ?? component.prop(term.name);
  const otherwise = hasOptions ? UNKNOWN : term;
  return own?.op === "member" ? { op: "first", items: [own, otherwise] } : (own ?? otherwise);
}
