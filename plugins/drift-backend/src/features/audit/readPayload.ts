import { InputError } from '@backstage/errors';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { z } from 'zod';
import type { Write } from '../../model/auditedWrite';
import { PayloadTooLargeError } from '../../model/errors';
import { parse } from '../../util/parse';
import { fromLogEntry, logEntry } from './cloudLogging';
import { kubernetesEvent, toWrite } from './kubernetesEvent';

export const LARGEST_PAYLOAD = 32 * 2 ** 20;

const list = z.array(z.unknown());
const envelope = z.union([
  z.object({ kind: z.literal('EventList'), items: list.nullish() }),
  z.object({ awslogs: z.object({ data: z.string() }) }),
  z.object({ logEvents: z.array(z.object({ message: z.string() })) }),
  z.object({ message: z.object({ data: z.string() }) }),
  z.object({ entries: list }),
]);

export interface Payload {
  writes: Write[];
  /** Reads, failures, dry runs and the like. */
  ignored: number;
  /** What is wrong with each event that could not be read. */
  faults: string[];
}

/** One bad event does not cost the others, since the sender would not post them again. */
export async function readPayload(body: Buffer): Promise<Payload> {
  const payload: Payload = { writes: [], ignored: 0, faults: [] };
  const items = await unwrap(parseJson(body, 'The body'));
  for (const [index, item] of items.entries()) {
    try {
      const write = readItem(item);
      if (write) payload.writes.push(write);
      else payload.ignored++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      payload.faults.push(`Event ${index}: ${error.message}`);
    }
  }
  if (items.length && payload.faults.length === items.length)
    throw new InputError(payload.faults[0]);
  return payload;
}

const isLogEntry = (item: unknown) =>
  typeof item === 'object' && item !== null && 'protoPayload' in item;

function readItem(given: unknown): Write | undefined {
  const item = typeof given === 'string' ? parseJson(given, 'It') : given;
  const event = isLogEntry(item)
    ? fromLogEntry(parse(logEntry, item))
    : parse(kubernetesEvent, item);
  return event && toWrite(event);
}

async function unwrap(value: unknown): Promise<unknown[]> {
  if (Array.isArray(value)) return value;
  if (isLogEntry(value)) return [value];
  const { data } = envelope.safeParse(value);
  if (!data)
    throw new InputError(
      'The body must be a Kubernetes audit EventList, a CloudWatch Logs subscription payload, Cloud Logging entries or a Pub/Sub push message',
    );
  if ('kind' in data) return data.items ?? [];
  if ('entries' in data) return data.entries;
  if ('message' in data)
    return [Buffer.from(data.message.data, 'base64').toString()];
  if ('logEvents' in data)
    // The log group also holds the control plane's plain text logs.
    return data.logEvents
      .map(({ message }) => message)
      .filter(message => message.includes('"audit.k8s.io/'));
  const inner = parseJson(await inflate(data.awslogs.data), 'awslogs.data');
  return unwrap(parse(envelope.options[2], inner));
}

async function inflate(base64: string): Promise<Buffer> {
  try {
    return await promisify(gunzip)(Buffer.from(base64, 'base64'), {
      maxOutputLength: LARGEST_PAYLOAD,
    });
  } catch (error) {
    throw (error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE'
      ? new PayloadTooLargeError(LARGEST_PAYLOAD)
      : new InputError('awslogs.data is not gzip in base64');
  }
}

function parseJson(text: Buffer | string, subject: string): unknown {
  try {
    return JSON.parse(text.toString());
  } catch {
    // The parser's message would quote the text, which may hold a Secret.
    throw new InputError(`${subject} is not JSON`);
  }
}
