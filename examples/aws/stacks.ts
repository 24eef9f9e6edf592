import type { App } from 'aws-cdk-lib';
import { ExistingSubnets } from './existing-subnets';
import { NoNat } from './no-nat';
import { OneZoneEks } from './one-zone-eks';
import { Production } from './production';
import { SmallRange } from './small-range';
import { Staging } from './staging';

export function addStacks(app: App): App {
  new SmallRange(app, 'SmallRange');
  new Staging(app, 'Staging');
  new OneZoneEks(app, 'OneZoneEks');
  new Production(app, 'Production');
  new NoNat(app, 'NoNat');

  const subnetIds: string | undefined = app.node.tryGetContext('subnetIds');
  if (subnetIds) new ExistingSubnets(app, 'Existing', subnetIds.split(','));
  return app;
}
