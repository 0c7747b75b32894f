import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  { ignores: ['.tools', 'build', 'dist', '**/generated', '**/wasm.generated.ts'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.{ts,cts}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportDeclaration[source.value=/^(node:)?(process|util)$/]',
          message:
            'Importing it opens the standard streams, which makes shared pipes non-blocking: use process.getBuiltinModule.',
        },
      ],
    },
  },
  { files: ['bin/*.js'], languageOptions: { sourceType: 'commonjs' } },
  // To TypeScript all of AssemblyScript's numbers are one type, so its own compiler checks these.
  {
    files: ['src/**/*.wasm.ts'],
    extends: [ts.configs.disableTypeChecked],
    rules: { '@typescript-eslint/consistent-type-imports': 'off' },
  },
  { files: ['src/**/lazy.cts'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
);
