// Sums the reports of Jest and Playwright. A skipped test, or a suite that could not run, has failed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = name =>
  JSON.parse(readFileSync(join(process.argv[2], name), 'utf8'));
const { stats, errors } = read('playwright.json');

let passed = stats.expected;
let failed = stats.unexpected + stats.flaky + stats.skipped + errors.length;
for (const jest of ['backend.json', 'rest.json'].map(read)) {
  passed += jest.numPassedTests;
  failed +=
    jest.numTotalTests - jest.numPassedTests + jest.numRuntimeErrorTestSuites;
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
