import type { Server } from '@modelcontextprotocol/server';
import type { Peer } from './peer.ts';

/** Asks again when a 2025 client announces new roots, and logs how many came, so that it can see it was heard. */
export function followRoots(server: Server, peer: Peer): void {
  server.setNotificationHandler('notifications/roots/list_changed', async () => {
    if (!server.getClientCapabilities()?.roots) return;
    const { roots } = await server.listRoots();
    peer.log('info', `Roots updated: ${roots.length} root(s) received from client`);
  });
}
