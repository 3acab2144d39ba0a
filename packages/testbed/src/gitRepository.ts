import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from './processes';

/** A Git work tree on branch `main` that ignores the user's Git settings. */
export class GitRepository {
  static async create(folder: string): Promise<GitRepository> {
    mkdirSync(folder, { recursive: true });
    const repository = new GitRepository(folder);
    await repository.git('init', '--initial-branch=main');
    await repository.git('config', 'user.name', 'developer');
    await repository.git('config', 'user.email', 'developer@example.com');
    return repository;
  }

  constructor(readonly folder: string) {}

  async git(...args: string[]): Promise<string> {
    const env = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
    return (await run('git', args, { cwd: this.folder, env })).trim();
  }

  /** Writes the files (null deletes one), commits the whole tree, and gives the commit's id. */
  async commit(
    files: Record<string, string | Buffer | null>,
    message = 'Update manifests',
  ): Promise<string> {
    for (const [name, content] of Object.entries(files)) {
      const file = join(this.folder, name);
      if (content === null) {
        rmSync(file, { recursive: true });
      } else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
    await this.git('add', '--all');
    await this.git('commit', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }
}
