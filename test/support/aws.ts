import { App, Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from '../../lib/aws';
import { scratch } from './scratch';

export const ZONES = ['us-east-2a', 'us-east-2b', 'us-east-2c'];
export const [A, B, C] = ZONES;
export const ENV = { account: '111111111111', region: 'us-east-2' };

export function newStack({ context = {}, env = undefined as any, name = 'Stack' } = {}) {
  return new Stack(new App({ outdir: scratch(), context, analyticsReporting: false }), name, { env });
}

export function newNetwork(props: any = {}, stack = newStack(), id = 'Network') {
  return {
    stack,
    network: new ClusterNetwork(stack, id, {
      clusterName: 'test',
      cidr: '10.0.0.0/16',
      zones: ZONES,
      lockFile: false,
      ...props,
    }),
  };
}

/** What a stack emits, with each reference to a subnet readable as `TIER-ZONE`. */
export function emitted(stack: Stack) {
  const assembly = (stack.node.root as App).synth();
  const artifact = assembly.getStackArtifact(stack.artifactId);
  const resources: Record<string, any> = artifact.template.Resources ?? {};
  const all = (type) =>
    Object.entries(resources)
      .filter(([, resource]) => resource.Type === `AWS::${type}`)
      .map(([id, resource]) => ({ id, dependsOn: resource.DependsOn ?? [], ...resource.Properties }));

  const subnets = all('EC2::Subnet').map((subnet) => {
    const tags = Object.fromEntries(subnet.Tags.map(({ Key, Value }) => [Key, Value]));
    const zone = subnet.AvailabilityZone ?? subnet.AvailabilityZoneId;
    const table = all('EC2::SubnetRouteTableAssociation').find(({ SubnetId }) => SubnetId.Ref === subnet.id)
      .RouteTableId.Ref;
    const routes = all('EC2::Route').filter(({ RouteTableId }) => RouteTableId.Ref === table);
    const name = `${tags['aws-cdk:subnet-name'].replace(/-\w+$/, '')}-${zone}`;
    return {
      ...subnet,
      name,
      zone,
      tags,
      routes,
      cidr: subnet.CidrBlock,
      isPublic: routes.some((route) => route.GatewayId),
    };
  });
  const nameOf = (reference) => subnets.find(({ id }) => id === reference.Ref)?.name ?? reference;
  const messages = (level) =>
    artifact.messages.filter((message) => message.level === level).map(({ entry }) => String(entry.data));
  return {
    resources,
    outputs: artifact.template.Outputs,
    missing: assembly.manifest.missing ?? [],
    all,
    subnets,
    subnet: (name) => subnets.find((subnet) => subnet.name === name),
    cidrs: Object.fromEntries(subnets.map(({ name, cidr }) => [name, cidr])),
    names: (references) => references.map(nameOf),
    /** The subnet of the NAT gateway that this one leaves through. */
    natOf(name) {
      const gateway = subnets.find((subnet) => subnet.name === name).routes.find((route) => route.NatGatewayId)
        ?.NatGatewayId.Ref;
      return gateway && nameOf(resources[gateway].Properties.SubnetId);
    },
    errors: messages('error'),
    warnings: messages('warning').filter((text) => text.includes('cdk-cluster-network:')),
    warning: (id) => messages('warning').find((text) => text.includes(`cdk-cluster-network:${id}]`)),
  };
}
