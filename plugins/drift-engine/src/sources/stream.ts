import type { DesiredState } from './desiredState';
import { checkFileSize, parseManifests, requireObjects } from './manifests';

/** Stops at the size limit, since a pipe does not tell its length. */
export async function readWithinLimit(
  stream: AsyncIterable<Uint8Array>,
  name: string,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkFileSize(size, name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/**
 * Reads the manifests in a stream, such as standard input.
 *
 * @public
 */
export async function readManifestStream(
  stream: AsyncIterable<Uint8Array>,
  name: string,
): Promise<DesiredState> {
  const objects = parseManifests(await readWithinLimit(stream, name), name);
  return requireObjects({ objects, skippedFiles: [] }, name);
}
