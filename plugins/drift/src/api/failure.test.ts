import { refuse } from '../__fixtures__/api';
import { toFailure } from './failure';

it.each([
  [400, 'reason: must not be empty', 'The reason must not be empty.'],
  [
    400,
    'handOver.manager: must name a controller; ticketUrl: must be an http(s) URL',
    'The controller must name a controller. The ticket link must be an http(s) URL.',
  ],
  [
    400,
    'previewId.0: Invalid input: expected string',
    'The preview id is not valid. Invalid input: expected string.',
  ],
  [400, 'It has: default; production', 'It has: default; production'],
  [404, 'component:default/web has no target a', 'web has no target a'],
  [422, 'spec.replicas: is immutable', 'spec.replicas: is immutable'],
])('words the %d "%s" for a form', async (status, message, worded) => {
  expect((await refuse(status, message).catch(toFailure)).message).toBe(worded);
});
