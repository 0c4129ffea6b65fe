import { defineConfig } from "vite";

// apps/server/page.cpp embeds exactly index.html, index.js and index.css.
export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../build/page",
    emptyOutDir: true,
    chunkSizeWarningLimit: 2000,
    modulePreload: false,
    rolldownOptions: {
      output: { entryFileNames: "index.js", assetFileNames: "index[extname]" },
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
    },
  },
});
