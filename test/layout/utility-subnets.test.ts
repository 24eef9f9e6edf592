import * as onAws from '../../lib/aws';
import { Cidr } from '../../lib/core/cidr';
import * as onGce from '../../lib/gce';
import * as aws from '../support/aws';
import * as gce from '../support/gce';

test.each([
  ['AWS', aws.newNetwork, onAws.UtilitySubnets],
  ['GCE', gce.newNetwork, onGce.UtilitySubnets],
])(
  "on %s, what standalone utility subnets take is no longer free in the network's layout",
  (_, newNetwork, Utility: any) => {
    const { stack, network } = newNetwork({ tiers: [{ name: 'private', type: 'private' }] });
    const before = network.layout;
    const { subnets } = new Utility(stack, 'Utility', { network }).layout;
    const within = (ranges) =>
      subnets.map(({ cidr }) => ranges.some((range) => Cidr.parse(range).overlaps(Cidr.parse(cidr))));
    expect(within(before.free)).not.toContain(false);
    expect(within(network.layout.free)).not.toContain(true);
    expect(within(network.layout.held.map(({ cidr }) => cidr))).not.toContain(false);
  },
);
