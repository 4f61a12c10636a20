// On Node 20, a quarter of a first index's CPU time goes to V8's optimising compiler, much of it for code that is
// done before that pays off. These flags make it wait longer and work less. A larger nursery saves collections.
export const FIRST_INDEX_FLAGS = [
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=120",
  "--turbo-force-mid-tier-regalloc",
  "--no-turbo-loop-peeling",
  "--no-turbo-loop-variable",
  "--no-turbo-load-elimination",
  "--no-turbo-store-elimination",
  "--no-turbo-move-optimization",
  "--no-turbo-allocation-folding",
  "--no-wasm-loop-peeling",
  "--no-wasm-loop-unrolling",
  "--interrupt-budget=200000",
  "--min-semi-space-size=16",
  "--no-parallel-scavenge",
];
