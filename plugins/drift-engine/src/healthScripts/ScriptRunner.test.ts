import { conditions, object } from '../health/__testUtils__/objects';
import { findScript } from './HealthScript';
import { ScriptRunner } from './ScriptRunner';

jest.setTimeout(60_000);

const widget = (status = {}, metadata = {}) =>
  object('example.com/Widget', { status, metadata });

async function judge(language, live = widget(), runner = new ScriptRunner()) {
  const script = { kinds: 'example.com/Widget', origin: 'here', ...language };
  const health = await runner.judge([script], live);
  return health && `${health.status}: ${health.message}`;
}
const failed = cause => `Unknown: The health check in here failed: ${cause}`;

it.each([
  ['a.example.com/Queue', 'a.example.com/Queue'],
  ['b.example.com/Queue', '*.example.com/*'],
  ['example.com/Queue', undefined],
  ['Secret', undefined],
])('finds for %s the script of %s', (kind, expected) => {
  const scripts = ['*.example.com/*', 'a.example.com/Queue', 'Secret'].map(
    kinds => ({ kinds, origin: '', lua: '' }),
  );
  expect(findScript(scripts, kind)?.kinds).toBe(expected);
});

describe('Lua', () => {
  it('sees the object as it is', async () => {
    const text = 'é "]] \\ \n';
    const lua = `return { status = 'Degraded', message = obj.status.text .. table.getn(obj.status.list) .. obj.status.list[2].n }`;
    expect(await judge({ lua }, widget({ text, list: [true, { n: 7 }] }))).toBe(
      `Degraded: ${text}27`,
    );
  });

  it.each([
    ['return nil', undefined],
    ['return {}', undefined],
    ['return { status = "Fine" }', failed('it returned no valid status')],
    ['return "Healthy"', failed('it returned a string, not a table')],
    ['error("no luck")', failed('health.lua:1: no luck')],
    ['return {', failed('health.lua:1: unexpected symbol near <eof>')],
    ['require("io")', failed('health.lua:1: there is no module io')],
    ['local s = "x" while true do s = s .. s end', failed('not enough memory')],
  ])('answers `%s` with %s', async (lua, expected) => {
    expect(await judge({ lua })).toBe(expected);
  });

  it('has no files, environment or loader, and nothing from an earlier run', async () => {
    await judge({ lua: 'left = 1 string.left = 1' });
    const lua = `return { status = 'Healthy', message = tostring(io or debug or package or load or
      dofile or loadfile or os.getenv or require('os').execute or left or string.left) }`;
    expect(await judge({ lua })).toBe('Healthy: nil');
  });

  it('ends an endless loop, lets another target go between, and then rests the script', async () => {
    const runner = new ScriptRunner();
    const lua = `while obj.status.loops do pcall(function() while true do end end) end
      return { status = 'Healthy' }`;
    const order = [];
    const run = async (loops, own?) =>
      order.push(await judge({ lua }, widget({ loops }), own));
    await Promise.all([
      ...[true, true, true, false].map(loops => run(loops, runner)),
      run(false),
    ]);
    const late = failed('it ran for more than 1000 ms');
    expect(order).toEqual([late, 'Healthy: Healthy', late, late, late]);
  });
});

describe('CEL', () => {
  const cel = {
    inProgress: 'has(status.left) && status.left + 1 > 1',
    failed: "status.conditions.exists(e, e.type == 'Stalled')",
    current:
      "status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')",
  };

  it.each([
    ['Healthy', conditions('Ready=True')],
    ['Progressing', conditions('Ready=False')],
    ['Degraded', conditions('Ready=True', 'Stalled=True')],
    ['Progressing', { left: 2, ...conditions('Stalled=True') }],
    ['Progressing', { observedGeneration: 1, ...conditions('Ready=True') }],
    ['Unknown', {}],
  ])('is %s with %j', async (expected, status) => {
    expect(await judge({ cel }, widget(status, { generation: 2 }))).toMatch(
      `${expected}: `,
    );
  });

  it.each([
    ['status.word', 'current is neither true nor false'],
    ['status[status.word]', 'current: no such key at status[status.word]'],
    ['', 'it has no expression "current"'],
  ])('names the fault of `%s` without a value', async (current, cause) => {
    expect(await judge({ cel: { current } }, widget({ word: 'private' }))).toBe(
      failed(cause),
    );
  });

  it.each([
    [
      'time',
      'status.list.all(a, status.list.all(b, status.list.all(c, a + b + c >= 0)))',
    ],
    [
      'memory',
      `${'cel.bind(b, b"0123456789", '}${'cel.bind(b, b + b, '.repeat(28)}size(b) > 0${')'.repeat(29)}`,
    ],
  ])(
    'stops an expression that takes too much %s, and goes on',
    async (_, current) => {
      const live = widget({ list: Array(3000).fill(1) });
      expect(await judge({ cel: { current } }, live)).toMatch(
        /^Unknown: .*(ran |RangeError)/,
      );
      expect(await judge({ cel: { current: 'true' } })).toMatch(/^Healthy/);
    },
  );
});
