// Judges what the app puts in a network's subnets, such as an EKS cluster or a database, with no `NetworkChecks`.
import type { IConstruct } from 'constructs';
import { configOf } from '../cdktf/checks';
import type { Library } from '../cdktf/library';
import { stacksIn } from '../cdktf/stack-validation';
import { textOf } from '../model/resources';
import { appState, PerSynth } from '../synth/app-state';
import { withId } from '../synth/framework';
import { report } from '../synth/network';
import type { GuardedNetwork, Placements } from '../synth/placement-findings';
import type { TerraformNetwork } from '../terraform/aws/platform';
import type { Element } from '../terraform/framework';

const GUARDED =
  /^aws_(eks_cluster|eks_node_group|db_subnet_group|a?lb|vpc_endpoint|ec2_transit_gateway_vpc_attachment)$/;

const networksInApp = appState('guarded-terraform-networks', (): TerraformNetwork[] => []);
const findingsInApp = appState('placement-findings', () => new PerSynth<Map<TerraformNetwork, Placements>>());

export function guardPlacements(library: Library, network: IConstruct, state: TerraformNetwork): void {
  networksInApp(network).push(state);
  network.node.addValidation({
    validate() {
      const all = findingsInApp(network).get(network, () => judge(library, network.node.root));
      const { findings = [], eksClusters = [] } = all.get(state) ?? {};
      state.use.eksClusters = eksClusters;
      report(
        state,
        network,
        findings.filter(({ severity }) => severity === 'warning'),
      );
      return findings.filter(({ severity }) => severity === 'error').map(withId);
    },
  });
}

/** All the networks are judged together, so that the stacks are read once. */
function judge(library: Library, root: IConstruct): Map<TerraformNetwork, Placements> {
  const networks = networksInApp(root);
  // Only a quick filter, which spares most synths from reading any stack. The rules decide.
  const own = new Set(networks.flatMap(({ emitted }) => emitted.keys().map((key) => emitted.find(key))));
  const elements = root.node.findAll() as unknown as Element[];
  if (!elements.some((each) => GUARDED.test(each.terraformResourceType) && !own.has(each))) return new Map();

  const { placementsInConfigs }: typeof import('../synth/placement-findings') = require('../synth/placement-findings');
  const placements = placementsInConfigs(stacksIn(library, root).map(configOf), networks.map(describe));
  return new Map(networks.map((network, index) => [network, placements[index]]));
}

function describe({ model, emitted }: TerraformNetwork): GuardedNetwork {
  const pathOf = (subnet: (typeof model.subnets)[number]): string =>
    emitted.find(textOf(subnet.link))?.node.path ?? subnet.name;
  return { model, subnets: new Map(model.subnets.map((subnet) => [pathOf(subnet), subnet])) };
}
