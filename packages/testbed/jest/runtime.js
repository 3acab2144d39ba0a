const { default: Runtime } = require('jest-runtime');
const { createRequire } = require('node:module');
const { compileFunction } = require('node:vm');

// Backstage's test utilities use the `jest` and the hooks of the suite that loads them.
const LIBRARY = /node_modules[\\/](?!@backstage[\\/]backend-test-utils)/;

function libraryPath(from, name = from) {
  try {
    const path = createRequire(from).resolve(name);
    return LIBRARY.test(path) && path;
  } catch {
    // Only Jest resolves the project's TypeScript files.
    return false;
  }
}

/**
 * Leaves libraries to Node, which loads them once for all of a worker's suites. Jest still loads
 * the project's files anew for each suite, and applies `jest.mock` to what they import.
 */
module.exports = class WorkerRuntime extends Runtime {
  #sharesGlobals;

  constructor(config, environment, ...rest) {
    super(config, environment, ...rest);
    this.#sharesGlobals = environment.global === globalThis;
  }

  requireModule(from, name, options, isRequireActual) {
    const path =
      this.#sharesGlobals &&
      !options?.isInternalModule &&
      libraryPath(from, name);
    return path
      ? require(path)
      : super.requireModule(from, name, options, isRequireActual);
  }

  createScriptFromCode(code, filename) {
    return this.#sharesGlobals
      ? compileFunction(code, this.constructInjectedModuleParameters(), {
          filename,
        })
      : super.createScriptFromCode(code, filename);
  }
};
