import { run, waitFor } from 'drift-testbed';

export const configMap = (name, data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data}\n`;

/** Waits for a finding: of a field, or else of a type. */
export function findingOf(portal, name, what, more = {}) {
  const check = async () => {
    const { findings } = await portal.status(name);
    const finding = findings.find(({ field, type }) =>
      (field || type).endsWith(what),
    );
    expect(finding).toMatchObject(more);
    return finding;
  };
  return waitFor(check);
}

export const adopt = (portal, { id }, body = {}, caller = 'developer') =>
  portal.call(caller, 'POST', `findings/${id}/adopt`, body);

/** Applies a patch with the real Git, commits it, and gives the lines that it changed. */
export async function commitPatch(repository, patch) {
  await run('git', ['apply'], { cwd: repository.folder, input: patch });
  await repository.commit({});
  return changedLines(repository);
}

/** Those of the last commit. */
export async function changedLines(repository) {
  const shown = await repository.git('show', '--format=', '--unified=0');
  return shown.split('\n').filter(line => /^[+-](?!\+\+ |-- )/.test(line));
}
