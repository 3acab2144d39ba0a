import {
  type DesiredState,
  readManifestStream,
  readManifests,
} from 'backstage-plugin-drift-engine';

export function readSource(path: string): Promise<DesiredState> {
  if (!path) throw new Error('The path is empty');
  return path === '-'
    ? readManifestStream(process.stdin, 'stdin')
    : readManifests(path);
}
