// Judges what the app puts in a network's subnets, such as an EKS cluster or a database, with no `NetworkChecks`.
import type { IConstruct } from 'constructs';
import { configOf } from '../cdktf/checks';
import type { Library } from '../cdktf/library';
import { stacksIn } from '../cdktf/stack-validation';
import { textOf } from '../model/resources';
import { appState, PerSynth } from '../synth/app-state';
import { withId } from '../synth/framework';
import type { NetworkState } from '../terraform/aws/network-state';
import type { Element } from '../terraform/framework';

const SERVICES = ['aws_eks_cluster', 'aws_db_subnet_group', 'aws_lb', 'aws_alb'];

const servicesInApp = appState('services', () => new PerSynth<Element[]>());

export function guardPlacements(library: Library, network: IConstruct, state: NetworkState): void {
  network.node.addValidation({
    validate() {
      const { model, emitted } = state;
      // Only a quick filter, which spares most synths from reading any stack. The rules decide.
      const own = new Set(emitted.keys().map((key) => emitted.find(key)));
      const services = servicesInApp(network).get(network, () =>
        (network.node.root.node.findAll() as unknown as Element[]).filter((each) =>
          SERVICES.includes(each.terraformResourceType),
        ),
      );
      if (services.every((each) => own.has(each))) return [];

      const {
        placementsInConfigs,
      }: typeof import('../synth/placement-findings') = require('../synth/placement-findings');
      const subnets = new Map(
        model.subnets.map((subnet) => [emitted.find(textOf(subnet.link))?.node.path ?? subnet.name, subnet]),
      );
      const findings = placementsInConfigs(stacksIn(library, network.node.root).map(configOf), { model, subnets });
      state.reporter(network)(findings.filter(({ severity }) => severity === 'warning'));
      return findings.filter(({ severity }) => severity === 'error').map(withId);
    },
  });
}
