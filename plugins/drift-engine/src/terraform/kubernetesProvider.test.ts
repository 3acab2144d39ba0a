import { startControlPlane, temporaryFolder } from 'drift-testbed';
import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readTerraformPlan } from './readTerraformPlan';

jest.setTimeout(120_000);

const SECRET = 'correct-horse-battery';
const cwd = temporaryFolder();
let cluster;

const tofu = (...args) => promisify(execFile)('tofu', args, { cwd });

async function plan(...args) {
  await tofu('plan', '-out=plan.bin', ...args);
  const { stdout } = await tofu('show', '-json', 'plan.bin');
  return readTerraformPlan(Buffer.from(stdout), 'plan.json');
}

beforeAll(async () => {
  cluster = await startControlPlane();
  const resource = (type, mode) => `resource "${type}" "web" {
      metadata { name = "web" }
      data = { mode = "${mode}" }
    }`;
  writeFileSync(
    join(cwd, 'main.tf'),
    `terraform {
      required_providers {
        kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
      }
    }
    provider "kubernetes" { config_path = "${cluster.kubeconfig}" }
    ${resource('kubernetes_config_map_v1', 'declared')}
    ${resource('kubernetes_secret_v1', 'first-secret')}`,
  );
  await tofu('init', `-plugin-dir=${process.env.TOFU_PROVIDERS}`);
  await tofu('apply', '-auto-approve');
});
afterAll(async () => {
  await cluster?.stop();
  rmSync(cwd, { recursive: true });
});

it('is Synced after an apply, then finds exactly what kubectl changed', async () => {
  expect(await plan()).toMatchObject({
    sync: 'Synced',
    objectCount: 2,
  });

  const patch = (kind, body) =>
    cluster.kubectl(['patch', kind, 'web', '-p', JSON.stringify(body)]);
  await patch('configmap', { data: { mode: 'debug' } });
  await patch('secret', { stringData: { mode: SECRET } });
  for (const report of [await plan(), await plan('-refresh-only')]) {
    expect(report.findings).toMatchObject([
      {
        field: 'data.mode',
        cause: 'live-edit',
        desired: 'declared',
        live: 'debug',
      },
      { field: 'data', cause: 'live-edit', live: '(hidden)' },
    ]);
    expect(JSON.stringify(report)).not.toContain(SECRET);
  }
});
