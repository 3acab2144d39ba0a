import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readTerraformPlan } from './readTerraformPlan';

jest.setTimeout(60_000);

const block = (name, body = '') =>
  `resource "terraform_data" "${name}" {\n${body}\n}\n`;
const call = (name, body = '') =>
  `module "${name}" {\nsource = "./part"\n${body}\n}\n`;

const APPLIED = [
  'variable "none" { default = 0 }\n',
  'output "id" { value = terraform_data.one.id }\n',
  'output "nothing" { value = null }\n',
  block('one'),
  block('pair', 'count = 2'),
  block('keyed', 'for_each = toset(["a.b", "c]\\"", "$${d}"])'),
  block('mapped', 'for_each = { a = 1, "$${b}" = 2 }'),
  block('zero', 'count = 0'),
  block('computed', 'count = var.none'),
  block('empty', 'for_each = toset([])\ninput = each.key'),
  call('single'),
  call('each', 'for_each = toset(["a.b"])'),
  call('off', 'count = var.none'),
  `data "terraform_remote_state" "other" {
     backend = "local"
     config  = { path = "other.tfstate" }
   }\n`,
].join('');
const MOVED = `${APPLIED.replace('"pair"', '"two"').replace('"single"', '"sole"')}
  moved {
    from = terraform_data.pair
    to   = terraform_data.two
  }
  moved {
    from = module.single
    to   = module.sole
  }`;
const GROWN = APPLIED + block('new');

let cwd;
const tofu = (...args) => execFileSync('tofu', args, { cwd, stdio: 'pipe' });

function configure(text) {
  writeFileSync(join(cwd, 'main.tf'), text);
  tofu('get');
}

function plan(configuration, flags) {
  configure(configuration);
  tofu('plan', '-out=plan.bin', ...flags.split(' ').filter(Boolean));
  return readTerraformPlan(tofu('show', '-json', 'plan.bin'), 'plan.json');
}

beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'drift-tofu-'));
  mkdirSync(join(cwd, 'part'));
  writeFileSync(join(cwd, 'part/main.tf'), block('inner'));
  writeFileSync(
    join(cwd, 'other.tfstate'),
    JSON.stringify({ version: 4, serial: 1, lineage: 'a' }),
  );
  configure(APPLIED);
  tofu('init');
  tofu('apply', '-auto-approve');
});
afterAll(() => rmSync(cwd, { recursive: true }));

it.each([
  ['no change', '', 'Synced', APPLIED],
  ['no change', '-refresh-only', 'Synced', APPLIED],
  ['no change', '-exclude=terraform_data.zero', 'Synced', APPLIED],
  ['no change', '-destroy', 'OutOfSync', APPLIED],
  ['a new resource', '', 'OutOfSync', GROWN],
  ['a new resource', '-destroy', 'OutOfSync', GROWN],
  ['moves', '', 'OutOfSync', MOVED],
  ['moves', '-refresh-only', 'Synced', MOVED],
  ['fewer instances', '', 'OutOfSync', APPLIED.replace('= 2\n', '= 0\n')],
  ['a dropped module', '', 'OutOfSync', APPLIED.replace(call('single'), '')],
])('judges a whole plan with %s and %j as %s', (_, flags, sync, text) => {
  expect(plan(text, flags)).toMatchObject({ sync, errors: [] });
});

it.each([
  ['-target=terraform_data.one', 'terraform_data.keyed', APPLIED],
  ['-target=terraform_data.absent', 'output.id', APPLIED],
  ['-exclude=terraform_data.pair[1]', 'terraform_data.pair[1]', APPLIED],
  ['-exclude=module.each', 'module.each["a.b"].terraform_data.inner', APPLIED],
  ['-destroy -target=module.single', 'terraform_data.keyed', APPLIED],
  ['-refresh-only -target=module.single', 'output.id', APPLIED],
  ['-exclude=terraform_data.new', 'terraform_data.new', GROWN],
  ['-refresh-only', 'terraform_data.new', GROWN],
  ['-exclude=module.new', 'module.new.terraform', APPLIED + call('new')],
  [
    '-exclude=terraform_data.new',
    'terraform_data.new[0]',
    APPLIED + block('new', 'count = 1'),
  ],
])('is Unknown with %s, which leaves out %s', (flags, address, text) => {
  expect(plan(text, flags)).toMatchObject({
    sync: 'Unknown',
    errors: [expect.stringContaining(`leaves out ${address}`)],
  });
});

it('names the way out for a disabled resource, which looks like an excluded one', () => {
  const disabled = block('disabled', 'lifecycle { enabled = false }');
  expect(plan(APPLIED + disabled, '').errors).toEqual([
    expect.stringMatching(/terraform_data.disabled.*count = 0/),
  ]);
});
