import { NetworkChecks } from 'cdk-cluster-network/gce';
import type { App } from 'cdktf';
import { CustomMode } from './custom-mode';
import { FromKops } from './from-kops';
import { Gke } from './gke';
import { SharedVpc } from './shared-vpc';

export function addStacks(app: App): App {
  new CustomMode(app, 'custom-mode');
  new SharedVpc(app, 'shared-vpc');
  new Gke(app, 'gke');
  new FromKops(app, 'from-kops');
  NetworkChecks.addTo(app);
  return app;
}
