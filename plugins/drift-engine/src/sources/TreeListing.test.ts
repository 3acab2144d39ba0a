import { GitRepository, temporaryFolder } from 'drift-testbed';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { GitRemote } from './git';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

it('gives a path a new fingerprint when a commit could change what is read there', async () => {
  const repository = await GitRepository.create(join(folder, 'origin'));
  const remote = new GitRemote({
    url: repository.folder,
    folder: join(folder, 'copy'),
  });
  await repository.commit({
    'web/a.yaml': 'a',
    'base/b.yaml': 'b',
    'linked/c.yaml': 'c',
  });
  symlinkSync('../base/b.yaml', join(repository.folder, 'linked/b.yaml'));
  symlinkSync('base', join(repository.folder, 'alias'));
  const paths = [
    '.',
    'web',
    './web/',
    'base',
    'base/b.yaml',
    'linked',
    'linked/c.yaml',
    'alias/b.yaml',
    'absent',
    'new',
  ];
  const printsAfter = async files => {
    const commit = await remote.resolve(await repository.commit(files));
    return Promise.all(paths.map(path => remote.fingerprint(commit, path)));
  };

  const before = await printsAfter({});
  const after = await printsAfter({
    'base/b.yaml': 'changed',
    'new/d.yaml': 'd',
  });

  expect(paths.filter((_, index) => before[index] === after[index])).toEqual([
    'web',
    './web/',
    'linked/c.yaml',
    'absent',
  ]);
  const withAttributes = await printsAfter({ '.gitattributes': '* eol=crlf' });
  expect(withAttributes.filter(print => after.includes(print))).toEqual([]);
});
