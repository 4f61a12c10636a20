import { expect, test } from "vitest";
import { createProject, runCli, scratchFolder, writeFiles } from "../support/project.ts";
import { brief, expectFindings, unknownNames } from "./support.ts";

test("Go is checked against its package and the standard library", () =>
  expectFindings(
    `
    //- go.mod
    module example.com/shop
    //- cart.go
    package shop
    type Cart struct{ Items []string }
    func (c *Cart) Add(item string) {}
    //- main.go
    package shop
    import (
      "strings"
      "strconvv"
    )
    func run(cart *Cart) {
      var text strings.Builder
      text.WriteStrng(strings.ToUper("a"))
      cart.Add()
      (*Cart).Add(cart, "a")
      _ = Cart{Item: nil}
      _ = lenn(cart.Items)
    }
    `,
    [
      "main.go:4 MISSING_MODULE strconvv -> strconv",
      "main.go:8 MISSING_MEMBER WriteStrng -> WriteString",
      "main.go:8 MISSING_MEMBER ToUper -> ToUpper",
      "main.go:9 ARGUMENT_COUNT Add",
      "main.go:11 MISSING_MEMBER Item -> Items",
      "main.go:12 UNDEFINED_NAME lenn -> len",
    ],
  ));

test("required modules come from the module cache, and are unknown until they are there", () => {
  const cache = scratchFolder();
  writeFiles(cache, { "example.com/!big/log@v1.2.0/log.go": "package log\nfunc Info() {}\n" });
  const { root } = createProject(`
    //- go.mod
    module example.com/shop
    require (
      example.com/Big/log v1.2.0
      example.com/later v1.0.0
    )
    //- main.go
    package shop
    import ("example.com/Big/log"; "example.com/later"; "example.com/invented")
    func run() { log.Info(); log.Infoo(); later.Anything() }
  `);
  const report = JSON.parse(
    runCli(["check", "main.go", "--json"], { cwd: root, env: { GOMODCACHE: cache } }).stdout,
  );
  expect(brief(report)).toEqual([
    "main.go:2 MISSING_MODULE example.com/invented",
    "main.go:3 MISSING_MEMBER Infoo -> Info",
  ]);
  expect(unknownNames(report)).toEqual(["example.com/later"]);
});
