import { SecretHistory } from './SecretHistory';
import { helmValueForms } from './secretForms';

it('keeps earlier values, and drops the oldest when there are too many', () => {
  const history = new SecretHistory();
  history.remember('a', ['first']);
  expect(history.remember('a', ['second'])).toEqual(['second', 'first']);
  expect(history.remember('b', [])).toEqual([]);
  for (let turn = 0; turn < 100; turn++)
    history.remember('a', [String(turn).padEnd(100_000)]);
  const kept = history.remember('a', []).filter(text => text.length > 10);
  expect(kept.map(Number)).toEqual([99, 98, 97, 96, 95, 94, 93, 92, 91, 90]);
});

it('knows the values inside an entry of Helm values', () => {
  expect(helmValueForms('db: {password: hunter2}')).toContain('hunter2');
});
