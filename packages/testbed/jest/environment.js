const { TestEnvironment } = require('jest-environment-node');

// What Jest leaves on the global object, and would otherwise hand to the next suite.
const SUITE_STATE = /^(EVENT_HANDLERS|JEST_STATE_SYMBOL|TEST_TIMEOUT_SYMBOL)$/;

/**
 * Gives a suite the worker's own global object, as in production, so that it can use the
 * libraries that the worker has loaded already: see runtime.js.
 */
module.exports = class WorkerEnvironment extends TestEnvironment {
  #before = { console, exit: process.exit, env: { ...process.env } };

  constructor(config, context) {
    super(config, context);
    this.global = globalThis;
    this.moduleMocker = new this.moduleMocker.constructor(globalThis);
    this.fakeTimersModern = new this.fakeTimersModern.constructor({
      config: config.projectConfig,
      global: globalThis,
    });
  }

  async teardown() {
    await super.teardown();
    const { console, exit, env } = this.#before;
    globalThis.console = console;
    process.exit = exit;
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, env);
    for (const symbol of Object.getOwnPropertySymbols(globalThis))
      if (SUITE_STATE.test(symbol.description)) delete globalThis[symbol];
  }
};
