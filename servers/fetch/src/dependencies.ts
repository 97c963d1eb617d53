import { lookup } from 'node:dns/promises';
import type { Limits } from './domain/limits.ts';
import type { AddressPolicy, Resolver } from './domain/network/addresses.ts';
import { Certificates, type Trust } from './domain/network/certificates.ts';
import { Gate } from './domain/network/gate.ts';
import type { Proxies } from './domain/network/proxies.ts';
import { Robots } from './domain/network/robots.ts';
import { Pages } from './domain/pages.ts';
import { Workers } from './domain/workers.ts';

export interface Dependencies {
  pages: Pages;
  workers: Workers;
}

export interface FetchSettings {
  policy: AddressPolicy;
  proxies: Proxies;
  trust: Trust;
  userAgent: string | undefined;
  obeysRobots: boolean;
  limits: Limits;
  workerScript: URL;
}

export function openDependencies(
  { policy, proxies, trust, userAgent, obeysRobots, limits, workerScript }: FetchSettings,
  resolve: Resolver = (name) => lookup(name, { all: true }),
): Dependencies {
  const gate = new Gate({ policy, proxies, resolve, certificates: new Certificates(trust) });
  const workers = new Workers(workerScript, limits);
  const robots = obeysRobots ? new Robots(gate, workers) : undefined;
  return { pages: new Pages({ gate, workers, robots, userAgent, limits }), workers };
}
