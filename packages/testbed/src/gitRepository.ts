import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import limitConcurrency from 'p-limit';
import { run } from './processes';

type Files = Record<string, string | Buffer | null>;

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

  // Concurrent tests share the work tree.
  private readonly inTurn = limitConcurrency(1);

  constructor(readonly folder: string) {}

  async git(...args: string[]): Promise<string> {
    const env = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
    return (await run('git', args, { cwd: this.folder, env })).trim();
  }

  /** Writes the files (null deletes one), commits the whole tree, and gives the commit's id. */
  commit(files: Files, message = 'Update manifests'): Promise<string> {
    return this.inTurn(() => this.commitNow(files, message));
  }

  private async commitNow(files: Files, message: string): Promise<string> {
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
