import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            "eqeqeq": "error",
            "max-len": ["error", { code: 130, ignoreStrings: true, ignoreTemplateLiterals: true }],
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            // Users' text stays text.
            "no-eval": "error",
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
            ],
        },
    },
];
