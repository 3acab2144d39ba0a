import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../options';
import { blockWith, EXAMPLE_URL } from './manual';
import { shell } from './shell';

/** An app from Backstage's template, outside the checkout. */
export class NewPortal {
  static async create(parent: string, isLegacy: boolean): Promise<NewPortal> {
    const flags = isLegacy ? ' --legacy' : '';
    const create = blockWith('install.md', 'create-app').trim();
    await shell(`${create} --path portal --skip-install${flags}`, parent, {
      BACKSTAGE_APP_NAME: 'portal',
      npm_config_yes: 'true',
    });
    return new NewPortal(join(parent, 'portal'), isLegacy);
  }

  private constructor(
    readonly folder: string,
    private readonly isLegacy: boolean,
  ) {}

  /** Without `gitUrl`, from tarballs. */
  async install(gitUrl?: string): Promise<void> {
    if (!gitUrl)
      await shell(
        blockWith('install.md', 'scripts/pack').replace(
          '/path/to/portal',
          this.folder,
        ),
        CHECKOUT,
      );
    this.addResolutions(blockWith('install.md', 'plugin-signals-backend'));
    this.addResolutions(
      gitUrl
        ? blockWith('install.md', '#workspace=').replaceAll(EXAMPLE_URL, gitUrl)
        : blockWith('install.md', '.tgz'),
    );
    await shell(
      blockWith('install.md', 'yarn workspace backend add'),
      this.folder,
    );

    const registration = blockWith('install.md', 'backend.add');
    this.edit('packages/backend/src/index.ts', text =>
      text.replace('backend.start()', `${registration}$&`),
    );
    if (this.isLegacy) this.addToLegacyApp();
    await shell('yarn tsc\nyarn workspace app build', this.folder);
  }

  private addResolutions(block: string): void {
    this.edit('package.json', text => {
      const manifest = JSON.parse(text);
      Object.assign(manifest.resolutions, JSON.parse(`{${block}}`).resolutions);
      return JSON.stringify(manifest, null, 2);
    });
  }

  private addToLegacyApp(): void {
    this.paste('packages/app/src/components/catalog/EntityPage.tsx', {
      driftCard: /const overviewContent =[^]*?\{entityWarningContent\}/,
      driftTab: /const serviceEntityPage =[^]*?<\/EntityLayout.Route>/,
      servicesCard: /const (group|system)Page =[^]*?\{entityWarningContent\}/g,
    });
    this.paste('packages/app/src/App.tsx', { driftRoute: /<FlatRoutes>/ });
    this.paste('packages/app/src/components/Root/Root.tsx', {
      driftItem: /text="Home" \/>/,
    });
  }

  /** Adds the docs' block for a file, and puts each of its elements after a pattern. */
  private paste(path: string, places: Record<string, RegExp>): void {
    for (const [element, place] of Object.entries(places))
      this.edit(path, text => text.replace(place, `$&{${element}}`));
    this.edit(path, text => blockWith('install.md', path) + text);
  }

  private edit(path: string, change: (text: string) => string): void {
    const file = join(this.folder, path);
    const before = readFileSync(file, 'utf8');
    const after = change(before);
    if (after === before)
      throw new Error(`${file} is not as the template had it`);
    writeFileSync(file, after);
  }
}
