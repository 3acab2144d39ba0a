import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Distinct free loopback ports, one per wish. A wish of 0 takes any; another must be free. */
export async function freePorts(...wishes: number[]): Promise<number[]> {
  const servers = wishes.map(port => createServer().listen(port, '127.0.0.1'));
  try {
    await Promise.all(servers.map(server => once(server, 'listening')));
    return servers.map(server => (server.address() as AddressInfo).port);
  } finally {
    await Promise.all(
      servers.map(server => new Promise(done => server.close(done))),
    );
  }
}
