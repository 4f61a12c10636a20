import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

async function deadIn(files: string) {
  const { dead } = await createProject(files).pleat.deadCode({ confidence: "low" });
  return Object.fromEntries(dead.map(({ name, confidence }) => [name, confidence]));
}

test("Java: what the runtime, a base or a framework calls is not dead with confidence", async () => {
  const files = `
    //- app/Main.java
    package app;
    public class Main { public static void main(String[] a) { new Job().start(); } }
    //- app/Job.java
    package app;
    class Job extends Thread {
      @Override public void run() { step(); }
      private void step() {}
      private void unused() { alsoUnused(); }
      private void alsoUnused() {}
      private void readObject(java.io.ObjectInputStream in) {}
    }
    class Gone {}
    @Service class Wired {}
  `;
  expect(await deadIn(files)).toEqual({
    "Job.unused": "high",
    "Job.alsoUnused": "high",
    Gone: "high",
    Wired: "low",
  });
});

test("C#: a library's public API, extensions and what syntax calls are alive", async () => {
  const files = `
    //- Cart.cs
    namespace Shop;
    public class Cart : System.IDisposable {
      public static Cart Empty() => new Cart().Checked();
      void System.IDisposable.Dispose() {}
      private void Unused() {}
    }
    static class Extensions { internal static Cart Checked(this Cart cart) => cart; }
    class Gone {}
  `;
  expect(await deadIn(files)).toEqual({ "Cart.Unused": "high", Gone: "high" });
});

test("Rust: an impl keeps no type alive, and a trait's methods live with theirs", async () => {
  const files = `
    //- Cargo.toml
    [package]
    name = "shop"
    //- src/main.rs
    struct Cart;
    impl Cart { fn new() -> Self { Cart } fn unused(&self) {} }
    impl Drop for Cart { fn drop(&mut self) { log() } }
    fn log() {}
    struct Gone;
    impl Gone { fn method(&self) {} }
    #[no_mangle]
    extern "C" fn hook() {}
    fn tested() {}
    #[cfg(test)]
    mod tests { #[test] fn it() { super::tested() } }
    fn main() { Cart::new(); }
  `;
  expect(await deadIn(files)).toEqual({ "Cart.unused": "high", Gone: "high" });
});
