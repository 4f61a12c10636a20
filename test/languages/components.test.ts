import { describe, expect, test } from "vitest";
import { edgesOf, outlineOf, syntaxErrorsIn } from "../conformance/facts.ts";
import { createProject, failureOf } from "../support/project.ts";

const VUE = `
  //- money.ts
  export function format(cents: number) { return cents; }
  export interface Item { price: number }
  //- PriceTag.vue
  <script setup lang="ts">
  import { format } from "./money";
  const props = withDefaults(defineProps<{ unitPrice: number; label?: string }>(), { label: "x" });
  const emit = defineEmits(["pick"]);
  const shown = () => format(props.unitPrice);
  </script>
  <template>
    <b :title="label" @click="emit('pick', $event)">{{ format(unitPrice) }} {{ shown() }} {{ $t("a") }}</b>
  </template>
  //- App.vue
  <template>
    <li v-for="(item, i) in items" :key="i">
      <PriceTag :unitPrice="item.price" class="a" />
      <price-tag :unit-price="1" :label></price-tag>
    </li>
    <RouterView v-slot="{ route }">{{ route.path }}</RouterView>
  </template>
  <script setup lang="ts">
  import PriceTag from "./PriceTag.vue";
  import type { Item } from "./money";
  const items: Item[] = [];
  const label = "a";
  const tint = "red";
  </script>
  <style>b { color: v-bind(tint) }</style>
`;

const SVELTE = `
  //- stores.js
  export const cart = { subscribe() {} };
  export function tip(node) {}
  //- Old.svelte
  <script>
    export let title = "";
    $: loud = title + "!";
  </script>
  <h1>{loud}</h1>
  //- Row.svelte
  <script lang="ts">
    let { title, size = 1 }: { title: string; size?: number } = $props();
    let count = $state(0);
    $effect.pre(() => count);
  </script>
  <p class="a {size > 1 ? '}' : ''}" onclick={() => count++}>{title}</p>
  //- Plain.svelte
  <script>
    let { title, ...rest } = $props();
  </script>
  <p {...rest}>{title}</p>
  //- App.svelte
  <script>
    import Old from "./Old.svelte";
    import Row from "./Row.svelte";
    import Plain from "./Plain.svelte";
    import { cart, tip } from "./stores.js";
    let title = "a";
  </script>
  {#each $cart as { id }, i (id)}
    <Row {title} size={i} />
  {:else}
    <Old bind:title />
  {/each}
  {#await title then text}<p use:tip>{text}</p>{/await}
  {#snippet line(n)}{@const m = n + 1}<Plain title={m} />{/snippet}
  {@render line(1)}
`;

const ASTRO = `
  //- Card.astro
  ---
  interface Props { heading: string }
  const { heading } = Astro.props;
  if (!heading) return Astro.redirect("/");
  ---
  <h2>{heading}</h2>
  //- index.astro
  ---
  import Card from "./Card.astro";
  const names = ["a"];
  function shout(text: string) { return text; }
  ---
  {names.length > 0 && names.map((name) => <Card heading={shout(name)} /><br>)}
  {names.length < 2 ? <>it's <i>{names[0]}</i></> : null}
`;

describe("templates refer", () => {
  test("in Vue", async () => {
    expect(await edgesOf(VUE, "App.vue")).toMatchInlineSnapshot(`
      {
        "<PriceTag :unitPrice="item.price" class="a" />": "PriceTag.vue#PriceTag PriceTag.vue#PriceTag.unitPrice money.ts#Item.price",
        "<RouterView v-slot="{ route }">{{ route.path }}</RouterView>": "*RouterView *route *path *RouterView",
        "<li v-for="(item, i) in items" :key="i">": "items",
        "<price-tag :unit-price="1" :label></price-tag>": "PriceTag.vue#PriceTag PriceTag.vue#PriceTag.unitPrice PriceTag.vue#PriceTag.label label PriceTag.vue#PriceTag",
        "<style>b { color: v-bind(tint) }</style>": "tint",
        "const items: Item[] = [];": "money.ts#Item",
        "import PriceTag from "./PriceTag.vue";": "PriceTag.vue#PriceTag",
        "import type { Item } from "./money";": "money.ts#Item",
      }
    `);
    expect(await edgesOf(VUE, "PriceTag.vue")).toMatchInlineSnapshot(`
      {
        "<b :title="label" @click="emit('pick', $event)">{{ format(unitPrice) }} {{ shown() }} {{ $t("a") }}</b>": "PriceTag.label emit money.ts#format PriceTag.unitPrice shown *$t",
        "const props = withDefaults(defineProps<{ unitPrice: number; label?: string }>(), { label: "x" });": "PriceTag.label",
        "const shown = () => format(props.unitPrice);": "money.ts#format props PriceTag.unitPrice",
        "import { format } from "./money";": "money.ts#format",
      }
    `);
  });

  test("in Vue, to options", async () => {
    const files = `
      //- Counter.vue
      <template><a @click="add(step)">{{ double }} {{ count }}</a></template>
      <script>
      import { defineComponent } from "vue";
      export default defineComponent({
        props: { step: Number },
        data: () => ({ count: 0 }),
        computed: { double() { return this.count * this.step; } },
        methods: { add() { return this.double; } },
      });
      </script>
      //- Page.vue
      <template><Counter :step="2" /></template>
      <script setup>import Counter from "./Counter.vue"</script>
    `;
    expect(await edgesOf(files, "Counter.vue")).toMatchInlineSnapshot(`
      {
        "<template><a @click="add(step)">{{ double }} {{ count }}</a></template>": "default.methods.add default.props.step default.computed.double *count",
        "computed: { double() { return this.count * this.step; } },": "*count default.props.step",
        "methods: { add() { return this.double; } },": "default.computed.double",
      }
    `);
    expect(await edgesOf(files, "Page.vue")).toMatchInlineSnapshot(`
      {
        "<script setup>import Counter from "./Counter.vue"</script>": "Counter.vue#Counter",
        "<template><Counter :step="2" /></template>": "Counter.vue#Counter Counter.vue#default.props.step",
      }
    `);
  });

  test("in Svelte", async () => {
    expect(await edgesOf(SVELTE, "App.svelte")).toMatchInlineSnapshot(`
      {
        "<Old bind:title />": "Old.svelte#Old Old.svelte#Old.title title",
        "<Row {title} size={i} />": "Row.svelte#Row Row.svelte#Row.title title Row.svelte#Row.size",
        "import Old from "./Old.svelte";": "Old.svelte#Old",
        "import Plain from "./Plain.svelte";": "Plain.svelte#Plain",
        "import Row from "./Row.svelte";": "Row.svelte#Row",
        "import { cart, tip } from "./stores.js";": "stores.js#cart stores.js#tip",
        "{#await title then text}<p use:tip>{text}</p>{/await}": "title stores.js#tip",
        "{#each $cart as { id }, i (id)}": "stores.js#cart *id",
        "{#snippet line(n)}{@const m = n + 1}<Plain title={m} />{/snippet}": "Plain.svelte#Plain Plain.svelte#Plain.title",
      }
    `);
  });

  test("in Astro", async () => {
    expect(await edgesOf(ASTRO, "index.astro")).toMatchInlineSnapshot(`
      {
        "import Card from "./Card.astro";": "Card.astro#Card",
        "{names.length < 2 ? <>it's <i>{names[0]}</i></> : null}": "names names",
        "{names.length > 0 && names.map((name) => <Card heading={shout(name)} /><br>)}": "names names Card.astro#Card Card.astro#Props.heading shout",
      }
    `);
  });
});

test.each([
  ["Vue", VUE, "PriceTag.vue", "shown()", "showm()"],
  ["Svelte", SVELTE, "Row.svelte", "count++", "cuont++"],
  ["Astro", ASTRO, "index.astro", "shout(name)", "shoot(name)"],
])(
  "check in %s passes macros and runes, and finds an invented name",
  async (_, files, path, right, wrong) => {
    const { pleat, read, write } = createProject(files);
    expect((await pleat.check({ files: ["."] })).findings).toEqual([]);
    write({ [path]: read(path).replace(right, wrong) });
    expect((await pleat.check({ files: ["."] })).findings).toMatchObject([{ code: "UNDEFINED_NAME", path }]);
  },
);

test("what only a live template uses is alive", async () => {
  const { pleat } = createProject(`${VUE.trimEnd()}
  //- main.ts
  import App from "./App.vue";
  console.log(App);
  //- Unused.vue
  <template><p /></template>
  `);
  expect(JSON.stringify(await pleat.deadCode({})).match(/"name":"[^"]*"/g)).toEqual(['"name":"Unused"']);
});

test.each([
  ["a.vue", "<template><div></template>"],
  ["a.vue", "<template>{{ a + }}</template>"],
  ["a.vue", "<script>const a =</script><script setup>1</script>"],
  ["a.svelte", "{#if a}<p>b</p>{/each}"],
  ["a.svelte", "<p>{a</p>"],
  ["a.astro", "---\nconst a = 1\n<p />"],
  ["a.html", "<script>function (</script>"],
])("%s is broken: %s", async (path, source) => {
  expect(await syntaxErrorsIn(path, source)).not.toEqual([]);
});

test("a page's data and templated scripts are not held to be JavaScript", async () => {
  const source = `<script type="application/json">{"a": 1}</script><script>var a = {{ a|json }};</script>
    <p>1 < 2<SCRIPT>function go() {}</SCRIPT>`;
  expect(await syntaxErrorsIn("a.html", source)).toEqual([]);
  expect(await outlineOf("a.html", source)).toEqual(["function go | function go()"]);
});

test.each([
  "<template>\n<!-- @ai:restrict -->\n<p>4242</p></template>",
  "<style>\n/* @ai:restrict */\na { top: 4242px }\n</style>",
  '<template lang="pug">\n//- @ai:restrict\np 4242\n</template>',
  "<i18n>\n# @ai:restrict\na: 4242\n</i18n>",
])("a directive outside the script covers the component: %s", async (source) => {
  const { pleat } = createProject({ "A.vue": source });
  expect(JSON.stringify(await pleat.search({ query: "42{1}42", regex: true }))).not.toContain("4242");
  expect(await failureOf(pleat.expand({ targets: ["A.vue#A"] }))).toMatchObject({
    code: "ACCESS_RESTRICTED",
  });
});

test("a first import goes into the script", async () => {
  const { pleat, read } = createProject({ "A.svelte": "<p>a</p>\n<script>\n  let a;\n</script>\n" });
  await pleat.patch({
    patches: [{ target_node: "A.svelte", action: "ADD_IMPORT", value: 'import b from "b";' }],
  });
  expect(read("A.svelte")).toMatch(/^<p>a<\/p>\n<script>\n {2}import b from "b";\n+ {2}let a;/);
});

async function afterPatch(files: string, patch: object, path: string) {
  const { pleat, read } = createProject(files);
  const before = new Set(read(path).split("\n"));
  await pleat.patch({ patches: [patch as never] });
  return read(path)
    .split("\n")
    .flatMap((line) => (before.has(line) ? [] : line.trim()));
}

test.each([
  [
    VUE,
    "PriceTag.unitPrice",
    "App.vue",
    ['<PriceTag :newName="item.price" class="a" />', '<price-tag :new-name="1" :label></price-tag>'],
  ],
  [VUE, "PriceTag.label", "App.vue", ['<price-tag :unit-price="1" :newName="label"></price-tag>']],
  [
    VUE,
    "App.vue#label",
    "App.vue",
    ['<price-tag :unit-price="1" :label="newName"></price-tag>', 'const newName = "a";'],
  ],
  [VUE, "Item.price", "App.vue", ['<PriceTag :unitPrice="item.newName" class="a" />']],
  [
    SVELTE,
    "App.svelte#title",
    "App.svelte",
    [
      'let newName = "a";',
      "<Row title={newName} size={i} />",
      "<Old bind:title={newName} />",
      "{#await newName then text}<p use:tip>{text}</p>{/await}",
    ],
  ],
  [SVELTE, "Row.title", "App.svelte", ["<Row newName={title} size={i} />"]],
  [
    SVELTE,
    "Row.title",
    "Row.svelte",
    ["let { newName: title, size = 1 }: { newName: string; size?: number } = $props();"],
  ],
  [
    SVELTE,
    "Plain.title",
    "Plain.svelte",
    ["let { newName, ...rest } = $props();", "<p {...rest}>{newName}</p>"],
  ],
  [
    SVELTE,
    "cart",
    "App.svelte",
    ['import { newName, tip } from "./stores.js";', "{#each $newName as { id }, i (id)}"],
  ],
])("rename %#", async (files, target_node, path, changed) => {
  expect(await afterPatch(files, { target_node, action: "RENAME", value: "newName" }, path)).toEqual(changed);
});

test.each([
  ["PriceTag.vue", "ui/Tag.vue", ['import PriceTag from "./ui/Tag.vue";']],
  ["money.ts#Item", "item.ts", ['import type { Item } from "./item";']],
])("a component's imports follow %s", async (target_node, value, changed) => {
  expect(await afterPatch(VUE, { target_node, action: "MOVE", value }, "App.vue")).toEqual(changed);
});

test("a code pattern is rewritten in scripts, and a template that may hold it is named", async () => {
  const { pleat, read } = createProject(VUE);
  const reply = await pleat.patch({
    patches: [{ target_node: ".", action: "REWRITE", old: "format($X)", new: "format($X + 1)" }],
  });
  expect(read("PriceTag.vue")).toContain("format(props.unitPrice + 1)");
  expect(JSON.stringify(reply)).toContain("may hold a match: PriceTag.vue");
});
