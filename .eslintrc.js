module.exports = {
  root: true,
  ignorePatterns: ['dist', 'dist-types', 'test-results'],
  parserOptions: { ecmaVersion: 2022, sourceType: 'module' },
};
