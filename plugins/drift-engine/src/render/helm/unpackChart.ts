import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar';
import { SourceError } from '../../model/errors';
import { LIMITS } from '../../sources/limits';
import { type Stage, withinTree } from '../Stage';

function readArchive(
  archive: Uint8Array,
): Promise<Array<{ path: string; content: Buffer }>> {
  return new Promise((resolve, reject) => {
    const files: Array<{ path: string; content: Buffer }> = [];
    const parser = new Parser({
      strict: true,
      filter: (_path, entry) => 'type' in entry && entry.type === 'File',
      onReadEntry: entry => {
        const chunks: Buffer[] = [];
        entry.on('data', chunk => chunks.push(chunk));
        entry.on('end', () =>
          files.push({ path: entry.path, content: Buffer.concat(chunks) }),
        );
      },
    });
    parser.on('error', reject).on('end', () => resolve(files));
    parser.end(gunzipSync(archive, { maxOutputLength: LIMITS.sourceBytes }));
  });
}

/** Writes the plain files of a chart's archive, without its top folder. */
export async function unpackChart(
  archive: Uint8Array,
  name: string,
  folder: string,
  stage: Stage,
): Promise<void> {
  const files = await readArchive(archive).catch(() => {
    throw new SourceError(
      `${name} is not a chart archive, or unpacks to more than the size limit`,
    );
  });
  for (const { path, content } of files) {
    const file = join(
      folder,
      withinTree('.', path.slice(path.indexOf('/') + 1)),
    );
    stage.count(path, content.length);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, content);
  }
}
