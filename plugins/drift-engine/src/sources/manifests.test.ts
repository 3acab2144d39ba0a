import v8 from 'node:v8';
import { Readable } from 'node:stream';
import { LIMITS } from './limits';
import { parseManifests, parseManifestsWithin } from './manifests';
import { SourceBudget } from './SourceBudget';
import { readManifestStream } from './stream';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n';
const CLEAN = `${HEAD}data:\n  greeting: héllo\n  script: |\n    one\n    two\n`;
const OBJECT = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'web' },
  data: { greeting: 'héllo', script: 'one\ntwo\n' },
};
const { apiVersion, kind, ...untyped } = OBJECT;
const utf16 = text => Buffer.from(text.replaceAll('\n', '\r\n'), 'utf16le');
const parse = content => parseManifests(Buffer.from(content), 'a.yaml');

function faultOf(content) {
  try {
    return `parsed ${parse(content).length}`;
  } catch (error) {
    return error.message;
  }
}

describe('files as people save them', () => {
  it.each(
    Object.entries({
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      'a BOM': `\uFEFF${CLEAN}`,
      'UTF-16 from PowerShell': utf16(`\uFEFF${CLEAN}`),
      'UTF-16, big-endian': utf16(`\uFEFF${CLEAN}`).swap16(),
      'UTF-16 without a BOM': utf16(CLEAN),
      JSON: JSON.stringify(OBJECT),
      'JSON with tabs and a BOM': `\uFEFF${JSON.stringify(OBJECT, null, '\t')}`,
      'a JSON array': JSON.stringify([OBJECT]),
      'a List': JSON.stringify({ apiVersion, kind: 'List', items: [OBJECT] }),
      'a typed list': JSON.stringify({
        apiVersion,
        kind: `${kind}List`,
        items: [untyped],
      }),
      'empty documents': `---\n# nothing\n---\n{}\n--- # next\n${CLEAN}...\n---\nnull\n---`,
      'a directive': `%YAML 1.1\n---\n${CLEAN}`,
      anchors: `${HEAD}data:\n  <<: &common {greeting: héllo}\n  script: "one\\ntwo\\n"\n`,
    }),
  )('reads %s', (_, content) => {
    expect(parse(content).map(({ manifest }) => manifest)).toEqual([OBJECT]);
  });

  it('reads JSON objects that follow each other, as jq prints them', () => {
    const text = `${JSON.stringify(OBJECT, null, 2)}\n`;
    expect(parse(text + text).map(({ origin }) => origin)).toEqual([
      'a.yaml:1',
      'a.yaml:12',
    ]);
  });

  it('keeps 64-bit integers in JSON exact', () => {
    const [{ manifest }] = parse(
      `${JSON.stringify(OBJECT).slice(0, -1)},"size":9007199254740993}`,
    );
    expect(String(manifest.size)).toBe('9007199254740993');
  });
});

describe('faults', () => {
  it.each([
    [
      `${CLEAN}---\n${HEAD}data:\n\tkey: x\n`,
      'a.yaml:16: YAML cannot be indented with tabs',
    ],
    [`\`\`\`yaml\n${CLEAN}`, 'remove the Markdown code fence'],
    [CLEAN.replace('kind: ', 'kind:\u00a0'), 'replace the no-break space'],
    [`// note\n${JSON.stringify(OBJECT, null, 2)}`, 'neither has // comments'],
    [Buffer.from(CLEAN, 'latin1'), 'a.yaml:6: not valid UTF-8'],
    [`${HEAD}data:\n  a: "b"\n c: d\n`, 'a.yaml:7: invalid YAML'],
    [`${HEAD}data:\n  a: b\n]\n`, 'a.yaml:7: invalid YAML'],
    [CLEAN.replace('kind', 'Kind'), 'a.yaml:1: the object has no kind'],
    [
      CLEAN.replace('name: web', 'labels: {}'),
      'the ConfigMap has no metadata.name',
    ],
    [CLEAN.replace('web', '123'), 'metadata.name must be text'],
    [
      `${HEAD}data:\n  a: {{ .Values.a }}\n`,
      'a.yaml:6: invalid YAML; render a template first',
    ],
  ])('names the line and the cause (%#)', (content, message) => {
    expect(faultOf(content)).toContain(message);
  });

  it.each([
    ...[
      '*hunter2',
      '!hunter2 x',
      '!!hunter2',
      '!!int hunter2',
      '!h!hunter2 x',
      '!<hunter2^> x',
    ],
    ...[
      '"hunter2',
      '"\\qhunter2"',
      '[hunter2',
      '@hunter2',
      '%hunter2',
      '|hunter2',
      'a: hunter2: b',
    ],
  ])('does not quote the Secret value %s', value => {
    const fault = faultOf(
      `${HEAD.replace('ConfigMap', 'Secret')}stringData:\n  password: ${value}\n`,
    );
    expect(fault).toMatch(/^a\.yaml:\d+: invalid YAML/);
    expect(fault).not.toContain('hunter2');
  });

  it('does not quote broken JSON', () => {
    expect(faultOf('{"kind": "Secret", "data": {"a": "x" hunter2}}')).toMatch(
      /^a\.yaml:1: invalid YAML(?!.*hunter2)/,
    );
  });
});

describe('limits', () => {
  const levels = (count, make) =>
    Array.from({ length: count }, (_, n) => make(n)).join('\n');
  const nested = depth => '['.repeat(depth) + ']'.repeat(depth);

  it.each(
    Object.entries({
      aliases: `${HEAD}a0: &a0 x\n${levels(30, n => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`)}`,
      merges: `${HEAD}a: &a {${levels(2000, n => ` k${n}: 1,`)} }\n${levels(2000, n => `b${n}: {<<: *a}`)}`,
      'a long key, repeated': `${HEAD}a: &a {"${'x'.repeat(2 ** 20)}": 1}\nb: [${'*a,'.repeat(200)}]`,
      'a long text, repeated': `${HEAD}a: &a ${'x'.repeat(2 ** 20)}\nb: [${'*a,'.repeat(200)}]`,
    }),
  )('refuses expansion by %s', (_, content) => {
    expect(faultOf(content)).toContain(
      'exceeds the limit of 1000000 values or 128 MiB',
    );
  });

  it.each(
    Object.entries({
      YAML: `${HEAD}a: ${nested(100_000)}`,
      JSON: nested(100_000),
      'an alias of itself': `${HEAD}a: &a [*a]`,
    }),
  )('refuses deep nesting in %s', (_, content) => {
    expect(faultOf(content)).toContain(
      'nested deeper than the limit of 200 levels',
    );
  });

  it('reads nesting within the limit', () => {
    expect(parse(`${HEAD}a: ${nested(190)}`)).toHaveLength(1);
  });

  it('refuses a large file', () => {
    expect(faultOf(Buffer.alloc(LIMITS.fileBytes + 1))).toContain(
      'larger than the limit of 32 MiB',
    );
  });

  it('stops reading an endless stream', async () => {
    function* endless() {
      for (;;) yield Buffer.alloc(2 ** 20);
    }
    await expect(
      readManifestStream(Readable.from(endless()), 'stdin'),
    ).rejects.toThrow('stdin: larger than the limit');
  });
});

it.each([
  [
    'one document',
    `a:\n${'- 1\n'.repeat(600_000)}`,
    'big.yaml:1: exceeds the limit of 500000',
  ],
  [
    'lists that open on one line',
    `${'- '.repeat(190)}a\n`.repeat(3000),
    'big.yaml:1: exceeds the limit of 500000',
  ],
  [
    'a text with only carriage returns',
    '- 1\r'.repeat(600_000),
    'big.yaml:1: exceeds the limit of 500000',
  ],
  [
    'a file',
    '---\n{}\n'.repeat(1_100_000),
    'big.yaml: exceeds the limit of 2000000',
  ],
  [
    'JSON',
    `[${'{},'.repeat(1_600_000)}{}]`,
    'big.yaml: exceeds the limit of 2000000',
  ],
])('refuses too many lines in %s before it parses them', (_, text, message) => {
  expect(() => parseManifests(Buffer.from(text), 'big.yaml')).toThrow(message);
});

it('lets the process go on between the documents of a large file', async () => {
  const text = `---\n${'- 1\n'.repeat(1000)}`.repeat(300);
  let turns = 0;
  const timer = setInterval(() => turns++, 1);
  await parseManifestsWithin(new SourceBudget(), Buffer.from(text), 'big.yaml');
  clearInterval(timer);
  expect(turns).toBeGreaterThan(1);
});

it('reads JSON with any number of blank lines', () => {
  const text = `{"a": 1}${'\n'.repeat(1_500_000)}{"b": 2}`;
  expect(parseManifests(Buffer.from(text), 'blank.json')).toEqual([]);
});

it('refuses a large file, and reads a small one, when the heap is nearly full', () => {
  const heap = jest.spyOn(v8, 'getHeapStatistics');
  heap.mockReturnValue({ heap_size_limit: 1e9, used_heap_size: 7e8 });
  const read = lines =>
    parseManifests(Buffer.from('- 1\n'.repeat(lines)), 'list.yaml');
  try {
    expect(read(1000)).toEqual([]);
    expect(() => read(30_000)).toThrow(
      'list.yaml: too large for the memory that is left',
    );
  } finally {
    heap.mockRestore();
  }
});
