import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Forbids the folders of `src/` in `from` to import those in `to`. */
const boundary = (from, to) => ({
  files: from.map((folder) => `src/${folder}/**`),
  rules: {
    'no-restricted-imports': ['error', { patterns: to.map((folder) => `../**/${folder}/*`) }],
  },
});

const recording = ['native', 'recorder', 'session'];
const reading = ['capture', 'analysis', 'export', 'report'];

export default defineConfig(
  { ignores: ['.tools', 'build', 'dist', '**/generated'] },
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
  boundary(recording, [...reading, 'cli']),
  boundary(reading, [...recording, 'sinks', 'cli']),
  boundary(['format'], [...recording, ...reading, 'sinks', 'cli']),
);
