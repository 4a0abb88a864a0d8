// Patterns are relative to the top of the project, where `lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build*/", "**/node_modules/"] },
    js.configs.recommended,
    { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
    {
        files: ["server/viewer/**"],
        languageOptions: { globals: { ...globals.browser, L: "readonly" } },
        rules: {
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                    property,
                    message: "Text is never markup: use textContent.",
                })),
            ],
        },
    },
    { ignores: ["server/viewer/**"], languageOptions: { globals: globals.node } },
    // Tests hand functions to the browser.
    { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
];
