import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readTerraformPlan } from './readTerraformPlan';

jest.setTimeout(60_000);

const [SECRET, ROTATED] = ['correct-horse-battery', 'staple-and-more'];

const CONFIGURATION = `
terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}
variable "size" { default = 1 }
variable "length" { default = 20 }
variable "pin" {
  default   = "${SECRET}"
  sensitive = true
}
resource "local_file" "motd" {
  filename = "motd.txt"
  content  = "Welcome"
}
resource "random_password" "db" { length = var.length }
resource "terraform_data" "app" {
  input = { size = var.size, pin = var.pin }
  lifecycle {
    precondition {
      condition     = var.size > 0
      error_message = "The size must be positive."
    }
  }
}
resource "terraform_data" "copy" {
  input = "pin is \${nonsensitive(var.pin)}"
}`;

let cwd;
const tofu = (...args) => execFileSync('tofu', args, { cwd, stdio: 'pipe' });
const read = bytes => readTerraformPlan(bytes, 'plan.json');

function plan(...args) {
  rmSync(join(cwd, 'plan.bin'), { force: true });
  spawnSync('tofu', ['plan', '-out=plan.bin', ...args], { cwd });
  return read(tofu('show', '-json', 'plan.bin'));
}

beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'drift-tofu-'));
  writeFileSync(join(cwd, 'main.tf'), CONFIGURATION);
  tofu('init', `-plugin-dir=${process.env.TOFU_PROVIDERS}`);
  tofu('apply', '-auto-approve');
});
beforeEach(() => writeFileSync(join(cwd, 'motd.txt'), 'Welcome'));
afterAll(() => rmSync(cwd, { recursive: true }));

it.each([[[]], [['-refresh-only']]])(
  'is Synced after an apply, with %j',
  args => {
    expect(plan(...args)).toMatchObject({
      sync: 'Synced',
      findings: [],
      objectCount: 4,
    });
  },
);

it('leaves an ephemeral resource out', () => {
  const file = join(cwd, 'ephemeral.tf');
  writeFileSync(file, 'ephemeral "random_password" "once" { length = 8 }');
  const report = plan();
  rmSync(file);
  expect(report).toMatchObject({ sync: 'Synced', objectCount: 4 });
});

it('tells a change made outside from configuration not yet applied', () => {
  rmSync(join(cwd, 'motd.txt'));
  const gone = {
    resource: { name: 'local_file.motd' },
    type: 'missing',
    cause: 'live-edit',
  };
  expect(plan('-var=size=2').findings).toMatchObject([
    gone,
    {
      field: 'input.size',
      cause: 'git-change',
      desired: expect.anything(),
      live: 1,
    },
  ]);
  expect(plan('-refresh-only').findings).toMatchObject([gone]);
});

it('hides a sensitive value, and its unmarked copy', () => {
  const report = plan(`-var=pin=${ROTATED}`);
  expect(report.findings).toMatchObject([
    { field: 'input.pin', desired: '(hidden)', live: '(hidden)', masked: true },
    { field: 'input', desired: '(hidden)', live: '(hidden)', masked: true },
  ]);
  expect(JSON.stringify(report)).not.toMatch(
    new RegExp(`${SECRET}|${ROTATED}`),
  );
});

it('names only the attribute behind a replacement', () => {
  expect(plan('-var=length=24').findings).toMatchObject([
    {
      field: 'length',
      desired: 24,
      live: 20,
      detail: expect.stringContaining('replaces'),
    },
  ]);
});

it('is Unknown when planning fails', () => {
  expect(plan('-var=size=0')).toMatchObject({
    sync: 'Unknown',
    errors: [expect.stringMatching(/Planning failed.*show -json/)],
  });
});

it.each([
  ['plan -json` streams', () => tofu('plan', '-json')],
  ['a state', () => tofu('show', '-json')],
  ['a state', () => readFileSync(join(cwd, 'terraform.tfstate'))],
  ['not JSON', () => tofu('plan', '-no-color')],
  ['a binary plan', () => plan() && readFileSync(join(cwd, 'plan.bin'))],
])('names the right command when given %s', (fault, output) => {
  const bytes = output();
  expect(() => read(bytes)).toThrow(
    new RegExp(`${fault}.*show -json plan.bin`),
  );
});
