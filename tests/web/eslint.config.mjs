// ESLint's recommended rules, for all of the project's JavaScript and TypeScript.
import js from '@eslint/js';
import typescript from 'typescript-eslint';

export default [
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.ts'] })),
  // tsc finds undefined names, and knows the browser's and Node's globals.
  { rules: { 'no-undef': 'off' } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'script' } },
];
