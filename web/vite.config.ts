import { defineConfig } from "vite";

// Relative URLs let any directory of any static host serve the page.
export default defineConfig({ base: "./", build: { modulePreload: { polyfill: false } } });
