import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Many tests start real processes, and CI machines can be slow.
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
