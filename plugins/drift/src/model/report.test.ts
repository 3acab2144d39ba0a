import { splitReport } from './report';

it('counts neither an approval nor a loss that came after the period', () => {
  const on = day => ({
    endedAt: `2030-01-${day}`,
    lost: true,
    exceptions: [{ kind: 'accept-value', from: `2030-01-${day}` }],
  });
  const [within, after] = [on(10), on(20)];
  expect(splitReport({ to: '2030-01-15', changes: [within, after] })).toEqual({
    open: [after],
    ended: [within],
    approved: [within],
    lost: [within],
  });
});
