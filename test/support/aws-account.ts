import { emitted, ENV, newStack } from './aws';

export interface FakeSubnet {
  id: string;
  zone: string;
  cidr?: string;
  kind: string;
  group?: string;
  vpc?: string;
  table?: string;
}

export const VPC = 'vpc-0abc';
const ZONE_IDS = { 'us-east-2a': 'use2-az3', 'us-east-2b': 'use2-az1', 'us-east-2c': 'use2-az2' };

/** The CLI's answer to one missing key, in the shapes that its providers use. */
export function answer({ provider, props }, subnets: FakeSubnet[], vpcCidrBlock) {
  if (provider === 'cc-api-provider') {
    const subnet = subnets.find(({ id }) => id === props.exactIdentifier);
    if (!subnet)
      return { $providerError: `No resource of type AWS::EC2::Subnet with identifier: ${props.exactIdentifier}` };
    const all = { VpcId: subnet.vpc ?? VPC, AvailabilityZoneId: ZONE_IDS[subnet.zone] };
    return [
      { Identifier: subnet.id, ...Object.fromEntries(props.propertiesToReturn.map((name) => [name, all[name]])) },
    ];
  }
  const vpcId = props.filter['vpc-id'];
  const subnetGroups = subnets
    .filter(({ vpc = VPC }) => vpc === vpcId)
    .map(({ id, zone, cidr, kind, group = kind, table = `rtb-${id}` }) => ({
      name: group,
      type: kind,
      subnets: [{ subnetId: id, cidr, availabilityZone: zone, routeTableId: table }],
    }));
  return { vpcId, vpcCidrBlock, availabilityZones: [], subnetGroups };
}

/** Runs an app as the CDK CLI does: again and again, until no look-up is missing or none can be answered. */
export function synthIn(subnets: FakeSubnet[], build, { cidr = '10.0.0.0/16', name = 'Stack' } = {}) {
  const context = {};
  for (let rounds = 1; ; rounds++) {
    const stack = newStack({ env: ENV, context, name });
    const built = build(stack);
    const out = emitted(stack);
    if (out.missing.every(({ key }) => key in context)) return { ...out, built, stack, rounds };
    for (const missing of out.missing) context[missing.key] = answer(missing, subnets, cidr);
  }
}

/** The subnets of a template, as a look-up would find them after a deploy. */
export function deployed(out): FakeSubnet[] {
  return out.subnets.map(({ id, zone, cidr, tags }) => ({
    id: `subnet-${id}`,
    zone: Object.keys(ZONE_IDS).find((name) => ZONE_IDS[name] === zone) ?? zone,
    cidr,
    kind: tags['aws-cdk:subnet-type'],
    group: tags['aws-cdk:subnet-name'],
  }));
}
