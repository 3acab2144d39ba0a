import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { text } from 'node:stream/consumers';

/** Gives an API server's answer, and throws its refusal. A list is a JSON patch; any other patch merges, strategically where the kind allows. */
export async function sendRequest(
  server: { url: string; caFile: string; token: string },
  method: string,
  path: string,
  body?: object,
): Promise<string> {
  const merge = path.includes('/argoproj.io/') ? 'merge' : 'strategic-merge';
  const patch = Array.isArray(body) ? 'json' : merge;
  const type = method === 'PATCH' ? `${patch}-patch+json` : 'json';
  const options = {
    method,
    agent: false,
    timeout: 30_000,
    ca: readFileSync(server.caFile),
    headers: {
      Authorization: `Bearer ${server.token}`,
      'Content-Type': `application/${type}`,
    },
  };
  const response = await new Promise<IncomingMessage>((answered, failed) => {
    const sent = request(server.url + path, options, answered);
    sent.on('timeout', () => sent.destroy(new Error(`${path}: no answer`)));
    sent.on('error', failed).end(JSON.stringify(body));
  });
  const answer = await text(response);
  if (response.statusCode! >= 300) throw new Error(`${path}: ${answer}`);
  return answer;
}
