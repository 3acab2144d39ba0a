import type { ScmIntegrationRegistry } from '@backstage/integration';
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { type FileInRepository, parseFileUrl } from './hosts';

/** The repository that holds the entity's file, if it came from one. */
export function findHome(
  location: string,
  integrations: ScmIntegrationRegistry,
): FileInRepository | undefined {
  if (location.startsWith('file:'))
    return findWorkTree(location.slice('file:'.length));
  const url = location.slice('url:'.length);
  return location.startsWith('url:') && URL.canParse(url)
    ? parseFileUrl(new URL(url), integrations)
    : undefined;
}

function findWorkTree(file: string): FileInRepository | undefined {
  for (
    let folder = dirname(file);
    folder !== dirname(folder);
    folder = dirname(folder)
  ) {
    if (existsSync(join(folder, '.git')))
      return {
        repository: folder,
        file: relative(folder, file).replaceAll(sep, '/'),
      };
  }
  return undefined;
}
