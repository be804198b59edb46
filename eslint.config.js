import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["viewer/**"], languageOptions: { globals: { ...globals.browser, L: "readonly", THREE: "readonly" } } },
  { files: ["tests/**", "bench/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
