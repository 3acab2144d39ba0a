import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setUpCluster } from '../__testUtils__/TestCluster';
import { parseDocuments } from '../sources/parseDocuments';

const FOLDER = join(__dirname, '../__testUtils__/cases');
const cluster = setUpCluster();

function namesIn({ path, desired, live }) {
  return [
    ...path.flatMap(step =>
      typeof step === 'object' ? Object.values(step) : step,
    ),
    desired?.name,
    live?.name,
  ];
}

// A case may write a scalar as YAML types it, where the server returns text.
const asWritten = (expected, value) =>
  typeof expected !== 'object' && String(expected) === String(value)
    ? expected
    : value;

/** The finding in the shape of a row, with the keys that the row has. */
function asRow(finding, row) {
  const all = {
    ...finding,
    ...finding.resource,
    missing: finding.type === 'missing',
    field: namesIn(finding).includes(row.field) ? row.field : finding.field,
    git: asWritten(row.git, finding.desired),
    live: asWritten(row.live, finding.live),
  };
  return Object.fromEntries(Object.keys(row).map(key => [key, all[key]]));
}

/** Pairs each row with its own finding; findings that are left over stay as they are. */
function asRows(findings, rows) {
  const spare = [...findings];
  const paired = rows.flatMap(row => {
    const index = spare.findIndex(finding => {
      const { kind, name, field } = asRow(finding, row);
      return kind === row.kind && name === row.name && field === row.field;
    });
    return index < 0 ? [] : asRow(spare.splice(index, 1)[0], row);
  });
  return [...paired, ...spare];
}

it.concurrent.each(readdirSync(FOLDER).filter(file => file.endsWith('.yaml')))(
  '%s',
  async file => {
    const {
      setup,
      git,
      deployed = git,
      apply,
      then = [],
      expect: expected,
    } = parseDocuments(readFileSync(join(FOLDER, file), 'utf8'), file)[0].value;
    const { sync, drift = [], notCompared = [], never = [] } = expected;
    const namespace = await cluster.createNamespace();
    if (setup) await cluster.install(namespace, setup);
    await cluster.deploy(namespace, apply, deployed);
    for (const args of then) await cluster.kubectl(namespace, args);

    const report = await cluster.check(namespace, git);

    expect(report.errors).toEqual([]);
    expect(asRows(report.findings, drift)).toEqual(drift);
    expect(report.sync).toBe(sync);
    expect(
      report.notCompared.map(
        ({ resource }) => `${resource.kind} ${resource.name}`,
      ),
    ).toEqual(notCompared);
    expect(never.filter(text => JSON.stringify(report).includes(text))).toEqual(
      [],
    );
  },
);
