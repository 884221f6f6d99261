import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4719;

/** CHROMIUM names the browser, if it is not `chromium` on the PATH. */
const launchOptions = {
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
};

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench" },
  ],
  workers: 2,
  reporter: "line",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { baseURL: `http://127.0.0.1:${PORT}/`, viewport: { width: 1360, height: 900 }, launchOptions },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort`,
    port: PORT,
    // Vite then removes its lock.
    gracefulShutdown: { signal: "SIGTERM", timeout: 2000 },
  },
});
