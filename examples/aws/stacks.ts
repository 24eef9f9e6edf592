import type { App } from 'aws-cdk-lib';
import { NetworkChecks } from 'cdk-cluster-network/aws';
import { HubAndSpokes } from '../hub/stack';
import { ExistingSubnets } from './existing-subnets';
import { FromKops } from './from-kops';
import { NoNat } from './no-nat';
import { OneZoneEks } from './one-zone-eks';
import { OwnEgress } from './own-egress';
import { Production } from './production';
import { SmallRange } from './small-range';
import { Staging } from './staging';

export function addStacks(app: App): App {
  new SmallRange(app, 'SmallRange');
  new Staging(app, 'Staging');
  new OneZoneEks(app, 'OneZoneEks');
  new Production(app, 'Production');
  new NoNat(app, 'NoNat');
  new FromKops(app, 'FromKops');
  new OwnEgress(app, 'OwnEgress');
  new HubAndSpokes(app, 'HubAndSpokes');
  NetworkChecks.addTo(app);

  const subnetIds: string | undefined = app.node.tryGetContext('subnetIds');
  if (subnetIds) new ExistingSubnets(app, 'Existing', subnetIds.split(','));
  return app;
}
