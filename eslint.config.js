import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import importSort from 'eslint-plugin-simple-import-sort';
import ts from 'typescript-eslint';

/** What each folder of harness/ may import. docs/architecture.md says why. */
const mayImport = {
  model: [],
  system: ['model'],
  matrix: ['model', 'system'],
  plan: ['model'],
  docker: ['model', 'system'],
  releases: ['model', 'system', 'docker'],
  runtime: ['model', 'system', 'docker'],
  etcd: ['model', 'system'],
  engine: ['model', 'system', 'runtime', 'etcd'],
  checks: ['model'],
  report: ['model'],
  commands: [
    ...['model', 'system', 'matrix', 'plan', 'docker', 'releases'],
    ...['runtime', 'etcd', 'engine', 'checks', 'report'],
  ],
  cli: ['model', 'commands'],
};

const layerRules = Object.entries(mayImport).map(([folder, allowed]) => {
  const barred = Object.keys(mayImport).filter((it) => it !== folder && !allowed.includes(it));
  const pattern = {
    regex: `^(\\.\\./)+(${barred.join('|')})/`,
    message: `${folder}/ may import only: ${allowed.join(', ') || 'itself'}.`,
  };
  return {
    files: [`harness/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] },
  };
});

export default defineConfig(
  { ignores: ['.build/', 'dist/', 'reports/', 'test/fixtures/'] },
  js.configs.recommended,
  { languageOptions: { globals: { process: 'readonly', console: 'readonly', URL: 'readonly' } } },
  {
    plugins: { 'import-sort': importSort },
    rules: { 'import-sort/imports': ['error', { groups: [['^node:', '^@?\\w', '^\\.']] }] },
  },
  {
    files: ['{harness,scripts}/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  { files: ['test/**/*.{ts,tsx}'], extends: [ts.configs.recommended] },
  // chai asserts with getters, such as `expect(list).to.be.empty`.
  { files: ['test/**'], rules: { '@typescript-eslint/no-unused-expressions': 'off' } },
  layerRules,
);
