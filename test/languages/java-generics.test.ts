import { expect, test } from "vitest";
import { extractFacts, languageById } from "../../src/languages/registry.ts";
import { edgesOf } from "../conformance/facts.ts";

const NODES = `
  //- Node.java
  import java.util.*;
  class Node {
    String text() { return ""; }
    Node text(String value) { return this; }
    List<Node> children() { return null; }
    void add(int a) {}
    void add(long a) {}
    void add(String a) {}
    void add(Node a) {}
    void add(Object a, Object... more) {}
  }
  //- Element.java
  class Element extends Node { int children; void add(char a) {} }
  class Box<T> { T get() { return null; } }
  record Pair(Node left) {}
  enum Kind { BLOCK; Node make() { return null; } }
  class Other { void text() {} int BLOCK; }
`;

test.each([
  ["elements.get(0).text();", "Node.text~1"],
  ['elements.get(0).text("a");', "Node.text~2"],
  ["elements.forEach(each -> each.text());", "Node.text~1"],
  ['elements.stream().map(each -> each.text("a")).findFirst().get().text();', "Node.text~1"],
  ["for (var entry : byName.entrySet()) entry.getValue().text();", "Node.text~1"],
  ["box.get().text();", "Node.text~1"],
  ["pair.left().text();", "Node.text~1"],
  ["for (var kind : Kind.values()) kind.make();", "Kind.make"],
  ['switch (Kind.valueOf("a")) { case BLOCK: }', "Kind.BLOCK"],
  ["element.children();", "Node.children"],
  ["element.add(1);", "Node.add~1"],
  ["element.add(1L);", "Node.add~2"],
  ['element.add("a" + 1);', "Node.add~3"],
  ["element.add(element);", "Node.add~4"],
  ["element.add(1.5);", "Node.add~5"],
  ["element.add('a');", "Element.add"],
])("%s certainly ends in %s", async (statement, target) => {
  const edges = await edgesOf(
    `${NODES}
  //- Main.java
  import java.util.*;
  class Main {
    void run(List<Element> elements, Map<String, Node> byName, Box<Node> box, Pair pair, Element element) {
      ${statement}
    }
  }`,
    "Main.java",
  );
  expect(edges[statement].split(/[ #]/).at(-1)).toBe(target);
});

test("an annotation keeps its arguments", async () => {
  const source = 'class A { @Get(value = {"/a"}, limit = 2) void f() {} }';
  const [, method] = (await extractFacts(languageById("java")!, source, "A.java")).symbols;
  expect(method.decorators).toMatchObject([
    {
      op: "call",
      passed: { keywords: ["value", "limit"] },
      args: [{ items: [{ literal: "/a" }] }, { name: "int" }],
    },
  ]);
});
