import { defineConfig } from "vitest/config";

export default defineConfig({
  // One process, because other checks run at the same time. A busy machine must not fail a test.
  test: { dir: "tests", maxWorkers: 1, testTimeout: 60_000 },
});
