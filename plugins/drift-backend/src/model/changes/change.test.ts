import { editIdOf } from './change';

const seen = (manager, madeAt) =>
  editIdOf({
    seenAt: '2030-01-01T12:00:00.500Z',
    madeAt: `2030-01-01T${madeAt}.000Z`,
    difference: {
      manager,
      resource: { apiVersion: 'v1', kind: 'ConfigMap', name: 'web' },
    },
  });

it('takes a field and a removal that were seen at once for one edit', () => {
  expect(seen('kubectl-edit', '12:00:00')).toBe(seen(undefined, '12:00:00'));
});

it('keeps apart the writers that a check has found after a gap', () => {
  expect(seen('kubectl-edit', '11:00:00')).not.toBe(seen('k9s', '11:30:00'));
});
