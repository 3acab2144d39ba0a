import { meaningOf } from './vocabulary';

it.each([
  [
    'failure',
    [
      'UpgradeFailed',
      'CREATE_FAILED',
      'SecretNotFound',
      'red',
      'NodeDown',
      'could not connect',
    ],
  ],
  [
    'work',
    [
      'Provisioning',
      'ScalingDown',
      'IN_PROGRESS',
      'WaitingForReady',
      'DependencyNotReady',
    ],
  ],
  ['pause', ['ReconcilePaused', 'Stopped']],
  ['absence', ['NotReady', 'PartiallyReady', 'OutOfSync', 'Unavailable']],
  [
    'success',
    ['Running', 'NoErrors', 'ProvisioningSucceeded', 'UpToDate', 'InSync'],
  ],
  [
    undefined,
    ['Listening', 'Serves the error pages', 'NotPaused', 'Purple', ''],
  ],
])('reads as %s: %j', (meaning, texts) => {
  expect(texts.map(meaningOf)).toEqual(texts.map(() => meaning));
});
