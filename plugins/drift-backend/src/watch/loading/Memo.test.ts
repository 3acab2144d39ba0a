import { LimitError, SourceError } from 'backstage-plugin-drift-engine';
import { Memo } from './Memo';

it.each([
  [LimitError, 2],
  [SourceError, 3],
])('after a %p, renders %i times for two commits', async (Fault, count) => {
  const memo = new Memo();
  const render = jest.fn(async host => {
    await host.openRepository('repository');
    throw new Fault('It fails');
  });
  for (const id of ['first', 'first', 'second']) {
    const host = { openRepository: async () => ({ id }) };
    await expect(memo.get('key', host, render)).rejects.toThrow('It fails');
  }
  expect(render).toHaveBeenCalledTimes(count);
});
