// Synthesizes our own programs on each engine, and judges the edit between two of them.
import * as onTerraform from '../../lib/aws-terraform';
import { readWithConsumers } from '../../lib/checks/readers/cloudformation';
import { readConfigs } from '../../lib/checks/readers/terraform-config';
import { AS_WRITTEN } from '../../lib/checks/assumptions';
import { filterRecord } from '../../lib/core/collections';
import { judge } from '../../lib/judge';
import { configDeploy } from '../../lib/judge/config-changes';
import { isJudged, isNetworkPart } from '../../lib/judge/kinds';
import { templateDeploy } from '../../lib/judge/template-changes';
import { Value } from '../../lib/resources/value';
import { synthOnAws, synthOnGce } from '../lock/support/programs';
import * as terraform from '../support/terraform';

export const configOf = (body) => readConfigs([{ file: 'stack', body }]);

export const CDK = {
  deploy: templateDeploy,
  read: (program) =>
    readWithConsumers(
      Object.entries<any>(synthOnAws(program, false).templates).map(([file, body]) => ({
        file,
        stackName: file,
        body,
      })),
      AS_WRITTEN,
    ),
};

export const AWS_TERRAFORM = {
  deploy: configDeploy,
  read({ network: props = {}, balancers = {}, use }: any) {
    const { stack, network } = terraform.newNetwork({ lockFile: false, ...props });
    for (const [id, { recordName, host, certificates, ...rest }] of Object.entries<any>(balancers)) {
      const { zone, cidr } = (network as any)._state.model.loadBalancerSubnets.internal[0];
      new onTerraform.InternalLB(stack, id, {
        network,
        ports: [443],
        ...(recordName && { recordName, hostedZone: 'Z1' }),
        ...(host && { addresses: { [zone]: cidr.replace(/\d+\/\d+$/, (last) => parseInt(last) + host) } }),
        ...(certificates && { certificates: certificates.map(({ certificateArn }) => certificateArn) }),
        ...rest,
      });
    }
    use?.(network, stack);
    return configOf(terraform.emitted(stack).config);
  },
};

export const GCE = { deploy: configDeploy, read: (program) => configOf(synthOnGce(program, false).config) };

/** Only the parts of the network, and of those only what the judge says that it reads. */
function reduced(resources) {
  return resources
    .filter(({ type }) => isNetworkPart(type) || /autoscaling_?group|node_?group|Export/i.test(type))
    .map(({ dependsOn, ...each }) =>
      isNetworkPart(each.type)
        ? { ...each, props: new Value(filterRecord(each.props.raw ?? {}, (_, field) => isJudged(each.type, field))) }
        : each,
    );
}

/** Each finding, and then each doubt that would stop a synth. */
export function judged({ read, deploy }, before, after) {
  const sides = [before, after].map((program) => read(program));
  const [whole, stored] = [sides, sides.map(reduced)].map(([old, next]) => {
    const { findings, unchecked } = judge(deploy(old, next), { isStrict: true });
    const doubts = unchecked.filter(({ id }) => id !== 'all');
    return {
      said: [
        ...findings.map(({ severity, id, message }) => `${severity} ${id}: ${message}`),
        ...doubts.map(({ id, about, reason }) => `doubt ${id}: ${about.at.resource}, as ${reason}`),
      ],
      harms: findings.map(({ harms }) => harms),
    };
  });
  expect(stored).toEqual(whole);
  return whole;
}
