import { TargetError } from 'backstage-plugin-drift-node';
import { Shares } from './Shares';
import { configMap } from '../../__testUtils__/argoCd';

const objects = ['a', 'b', 'rest'].map(id => configMap(id, {}, { id }));
let shares;

beforeEach(() => {
  shares = new Shares(60_000);
});

const claim = (id, mayRead = () => true) =>
  shares.claim('app', id, { selector: `id=${id}`, mayRead });
const load = async (id, render = async () => {}) => {
  await shares.loading('app', id, render);
  const isOwn = await shares.shareOf('app', id, objects);
  return objects.filter(isOwn ?? Boolean).map(({ metadata }) => metadata.name);
};
const later = () => new Promise(resolve => setTimeout(resolve, 100));

it('gives the final shares at once, however slow another entity is', async () => {
  claim('b');
  const slow = shares
    .searching(later().then(() => claim('a')))
    .then(() => load('a', later));
  expect(await load('b')).toEqual(['b']);
  expect(await slow).toEqual(['a', 'rest']);
});

it('does not count a claim whose load is refused', async () => {
  claim('a');
  claim('b');
  const rightful = load('b');
  await expect(
    load('a', () => Promise.reject(new TargetError('No scope'))),
  ).rejects.toThrow();
  expect(await rightful).toEqual(['a', 'b', 'rest']);
});

it('gives the rest only to an entity that may read it', async () => {
  claim('a', ({ metadata }) => metadata.name === 'a');
  claim('b');
  expect(await Promise.all([load('a'), load('b')])).toEqual([
    ['a'],
    ['b', 'rest'],
  ]);
});
