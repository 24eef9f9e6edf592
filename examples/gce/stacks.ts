import type { App } from 'cdktf';
import { CustomMode } from './custom-mode';
import { Gke } from './gke';
import { SharedVpc } from './shared-vpc';

export function addStacks(app: App): App {
  new CustomMode(app, 'custom-mode');
  new SharedVpc(app, 'shared-vpc');
  new Gke(app, 'gke');
  return app;
}
