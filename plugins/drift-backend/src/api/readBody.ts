import express, {
  type Request,
  type RequestHandler,
  type Response,
} from 'express';
import { PayloadTooLargeError } from '../model/errors';

const LARGEST_FORM = 100 * 2 ** 10;

/** Express's parsers would read all of an oversized body before they answer. */
async function parseWithin(
  limit: number,
  parser: RequestHandler,
  request: Request,
  response: Response,
): Promise<void> {
  if (Number(request.headers['content-length']) > limit)
    throw new PayloadTooLargeError(limit);
  const error = await new Promise<unknown>(resolve => {
    parser(request, response, resolve);
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) resolve({ statusCode: 413 });
    });
  });
  if (!error) return;
  throw (error as { statusCode?: number }).statusCode === 413
    ? new PayloadTooLargeError(limit)
    : error;
}

/** The body's bytes, whatever its content type. The limit also holds after decompression. */
export async function readBody(
  request: Request,
  response: Response,
  limit: number,
): Promise<Buffer> {
  const parser = express.raw({ type: () => true, limit });
  await parseWithin(limit, parser, request, response);
  return Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
}

const parseJson = express.json({ limit: LARGEST_FORM });

/** For the routes that people's forms post to. Reports and audit events read their own, larger bodies. */
export const jsonBody: RequestHandler = (request, response, next) =>
  void parseWithin(LARGEST_FORM, parseJson, request, response).then(
    () => next(),
    next,
  );
