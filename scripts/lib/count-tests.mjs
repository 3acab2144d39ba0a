// Sums the reports of Jest and Playwright. A skipped test, or a suite that could not run, has failed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const read = name =>
  JSON.parse(readFileSync(join(process.argv[2], name), 'utf8'));
const jest = read('jest.json');
const { stats, errors } = read('playwright.json');

const passed = jest.numPassedTests + stats.expected;
const failedInJest =
  jest.numTotalTests - jest.numPassedTests + jest.numRuntimeErrorTestSuites;
const failed =
  failedInJest + stats.unexpected + stats.flaky + stats.skipped + errors.length;
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
