// On Node 20, a quarter of a first index's CPU time goes to V8's optimising compiler, much of it for code that is
// done before that pays off. These flags make it wait longer and work less. A larger heap at the start saves collections,
// and one that grows slowly saves memory in a very large project. Without allocation sites, V8 does not take the
// objects of one large file for a sign that all will last.
export const FIRST_INDEX_FLAGS = [
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=120",
  "--no-turbo-loop-peeling",
  "--no-turbo-loop-variable",
  "--no-turbo-load-elimination",
  "--no-turbo-store-elimination",
  "--no-turbo-move-optimization",
  "--no-turbo-allocation-folding",
  "--no-wasm-loop-peeling",
  "--no-wasm-loop-unrolling",
  "--interrupt-budget=300000",
  "--min-semi-space-size=16",
  "--no-parallel-scavenge",
  "--no-allocation-site-tracking",
  "--no-allocation-site-pretenuring",
  "--initial-old-space-size=128",
  "--heap-growing-percent=60",
];
