import { type ControlPlane, run } from 'drift-testbed';
import { cpSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { State } from './state';

/** The service that OpenTofu manages, and the pipeline that reports on it. */
export class Warehouse {
  constructor(
    private readonly state: State,
    private readonly cluster: ControlPlane,
  ) {}

  async deploy(): Promise<void> {
    this.checkOut();
    await this.tofu('init', `-plugin-dir=${process.env.TOFU_PROVIDERS}`);
    await this.tofu('apply', '-auto-approve');
  }

  async report(portalUrl: string, token: string): Promise<void> {
    this.checkOut();
    await this.tofu('plan', '-lock=false', '-out=plan.bin');
    const url = `${portalUrl}/api/drift/entities/component/default/warehouse/reports/terraform?workspace=production&interval=5m`;
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        Authorization: `Bearer ${token}`,
        'Content-Type': 'application/json',
      },
      body: await this.tofu('show', '-json', 'plan.bin'),
    });
    if (!response.ok)
      throw new Error(
        `The portal answered the report with ${response.status}: ${await response.text()}`,
      );
  }

  private checkOut(): void {
    cpSync(
      join(this.state.repository, 'services/warehouse/main.tf'),
      join(this.state.terraform, 'main.tf'),
    );
  }

  private tofu(...args: string[]): Promise<string> {
    const env = {
      KUBE_CONFIG_PATH: this.cluster.kubeconfig,
      TF_CLI_CONFIG_FILE: devNull,
    };
    return run('tofu', args, { cwd: this.state.terraform, env });
  }
}
