// Every script is linted, but for those in old-scripts.json. Paths are from the checkout's root.
import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const old = JSON.parse(readFileSync(new URL("old-scripts.json", import.meta.url), "utf8"));

export default [
  { ignores: old.files.map((path) => path.replace("../../", "")) },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
