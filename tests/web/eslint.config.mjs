// ESLint's recommended rules, for all of the project's JavaScript.
import js from '@eslint/js';

export default [
  js.configs.recommended,
  // tsc finds undefined names, and knows the browser's and Node's globals.
  { rules: { 'no-undef': 'off' } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'script' } },
];
