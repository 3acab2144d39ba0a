module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  // Everything is bundled, so the tarball must declare no dependencies.
  rules: { '@backstage/no-undeclared-imports': 'off' },
  tsRules: { '@typescript-eslint/no-explicit-any': 'error' },
});
