// The rules for the props of a network on GCE that their types cannot state. None needs a look-up or a lock.
import { refuseAt } from '../../core/findings';
import { checkText } from '../../core/formats';
import { checkBetween, checkEach, isToken, quote } from '../../core/input';
import type { PropRule } from '../../core/props';
import { checkGceRegion } from '../../core/zones';
import { holdsNodes } from '../../layout/clouds';
import { checkPool } from '../../layout/pool';
import { clusterRules, layoutRules } from '../../layout/prop-rules';
import type { ListedSubnetwork } from './listed-subnetwork';
import { FEWEST_DYNAMIC_PORTS } from './nat';
import type { NetworkOptions } from './planned-network';
import type { GceOptions } from './settings';

/** `network` is another cluster, whose network this one goes in. Each front end has its own type for that. */
type Props = NetworkOptions & { readonly network?: unknown };

const checkLabelKeys: PropRule<GceOptions> = ({ labels = {} }) =>
  checkEach(Object.keys(labels), (key) => checkText(['labels', key], key, 'gce-label-key'));

/** Refuses each of these props that is stated. */
function refuseStated(props: Props, keys: readonly (keyof Props)[], fault: string, fix: string): void {
  checkEach(
    keys,
    (key) => props[key] !== undefined && refuseAt([key], 'invalid-value', `${quote(props[key])} ${fault}`, fix),
  );
}

export const NETWORK_RULES: PropRule<Props>[] = [
  ...layoutRules('gce'),
  checkLabelKeys,
  ({ cidr, pool }) => checkPool('gce', cidr, pool),
  ({ tiers }) => {
    if (tiers && !tiers.some(holdsNodes))
      refuseAt(
        ['tiers'],
        'invalid-tier',
        `${quote(tiers.map(({ name }) => name))} has none for nodes`,
        'add one of type "private" or "public"',
      );
  },
  ({ subnetNames = {} }) =>
    checkEach(Object.entries(subnetNames), ([key, name]) => checkText(['subnetNames', key], name, 'gce-name')),
  (props) => {
    const ofANewNetwork = ['networkName', 'mtu', 'routingMode'] as const;
    if (props.network)
      refuseStated(
        props,
        [...ofANewNetwork, 'existingNetwork', 'preflight'],
        'does not go with network, which names the network to use',
        'remove it',
      );
    else if (props.existingNetwork)
      refuseStated(
        props,
        ofANewNetwork,
        `is for a new network, and existingNetwork "${props.existingNetwork}" is not this stack's`,
        'remove it',
      );
  },
  (props) => {
    if (props.nat !== 'none' && (props.tiers?.some(({ type }) => type === 'private') ?? true)) return;
    const keys = ['natAddresses', 'natMinPortsPerVm', 'natMaxPortsPerVm', 'natLogging'] as const;
    refuseStated(props, keys, 'needs a Cloud NAT', 'remove it, or have a private tier and no nat: "none"');
  },
  (props) =>
    props.tiers?.some(({ type }) => type === 'control-plane') ||
    refuseStated(
      props,
      ['webhookPorts'],
      'needs a tier of type "control-plane"',
      "add the one that the cluster uses. If it uses none, remove this: the control plane is then in the nodes' subnet, which is admitted already",
    ),
  ({ natAddresses, region }) => {
    if (typeof natAddresses !== 'object') return;
    const format = {
      pattern: new RegExp(
        `^((https://\\S+/)?projects/[^/]+/regions/${region.replace(/[^\w-]/g, '')}/addresses/)?[a-z][-a-z0-9]*$`,
      ),
      rule: `the name or the self link of an address in ${region}`,
      example: 'egress-1',
    };
    checkEach(
      natAddresses,
      (address, index) => isToken(address) || checkText(['natAddresses', index], address, format),
    );
  },
  ({ natMinPortsPerVm: min = FEWEST_DYNAMIC_PORTS, natMaxPortsPerVm: max }) => {
    if (max === undefined) return;
    checkBetween(['natMinPortsPerVm'], min, FEWEST_DYNAMIC_PORTS, 2 ** 15);
    checkBetween(['natMaxPortsPerVm'], max, min + 1, 2 ** 16);
    checkEach(Object.entries({ natMinPortsPerVm: min, natMaxPortsPerVm: max }), ([key, ports]) => {
      const power = 2 ** Math.ceil(Math.log2(ports));
      if (ports !== power)
        refuseAt([key], 'invalid-value', `${ports} must be a power of two when ports are dynamic`, `use ${power}`);
    });
  },
];

export const LOOKUP_RULES: PropRule<GceOptions & ListedSubnetwork>[] = [
  ...clusterRules('gce'),
  ({ region }) => checkGceRegion(['region'], region),
  checkLabelKeys,
];
