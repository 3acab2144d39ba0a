const { default: Runtime } = require('jest-runtime');
const { compileFunction } = require('node:vm');

// Backstage's test utilities use the `jest` and the hooks of the suite that loads them.
const LIBRARY = /node_modules[\\/](?!@backstage[\\/]backend-test-utils)/;

/**
 * Leaves libraries to Node, which loads them once for all of a worker's suites. Jest still loads
 * the project's files anew for each suite, and applies `jest.mock` to what they import.
 */
module.exports = class WorkerRuntime extends Runtime {
  get #sharesGlobals() {
    return this._environment.global === globalThis;
  }

  _loadModule(module, from, name, path, options, registry) {
    const isLibrary = LIBRARY.test(path) && !options?.isInternalModule;
    if (isLibrary && this.#sharesGlobals) module.exports = require(path);
    else super._loadModule(module, from, name, path, options, registry);
  }

  createScriptFromCode(code, filename) {
    return this.#sharesGlobals
      ? compileFunction(code, this.constructInjectedModuleParameters(), {
          filename,
        })
      : super.createScriptFromCode(code, filename);
  }
};
