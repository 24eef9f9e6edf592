import { placementGuard } from '../cdktf/placement-guard';
import { textOf } from '../model/resources';
import type { GuardedNetwork } from '../synth/placement-findings';
import type { TerraformNetwork } from '../terraform/aws/platform';

const GUARDED =
  /^aws_(eks_(cluster|node_group)|db_subnet_group|a?lb|vpc_endpoint|ec2_transit_gateway_vpc_attachment|route|route_table_association|nat_gateway|network_acl(_rule)?|autoscaling_group)$/;

export const guardPlacements = placementGuard<TerraformNetwork>('aws', GUARDED, (configs, networks) => {
  const { placementsInConfigs }: typeof import('../synth/placement-findings') = require('../synth/placement-findings');
  return placementsInConfigs(configs, networks.map(describe));
});

function describe({ model, emitted }: TerraformNetwork): GuardedNetwork {
  const pathOf = (subnet: (typeof model.subnets)[number]): string =>
    emitted.find(textOf(subnet.link))?.node.path ?? subnet.name;
  return { model, subnets: new Map(model.subnets.map((subnet) => [pathOf(subnet), subnet])) };
}
