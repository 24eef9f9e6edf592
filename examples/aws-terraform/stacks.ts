import { NetworkChecks } from 'cdk-cluster-network/aws-terraform';
import type { App } from 'cdktf';
import { OneZoneEks } from './one-zone-eks';

export function addStacks(app: App): App {
  NetworkChecks.addTo(new OneZoneEks(app, 'one-zone-eks'));
  return app;
}
