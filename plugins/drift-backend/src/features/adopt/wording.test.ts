import { describeAdoption } from './wording';

it('lets no name mention a person, close an issue or give a command', () => {
  const name = 'x` @admin\n/merge\nfixes #1 <b>';
  const difference = { resource: { kind: 'Role', name }, field: name };
  const { title, body } = describeAdoption(
    [{ entityRef: 'component:default/web', target: 'prod', difference }],
    'user:default/developer',
  );
  const inert = 'x___admin_/merge_fixes__1__b_';
  expect(title).toBe(`Adopt ${inert} of Role/${inert}`);
  expect(body).toContain(`- Object: \`Role/${inert}\`\n- Field: \`${inert}\``);
});
