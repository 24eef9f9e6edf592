// The ways out of a name that is taken, in the terms of what the user wrote: props, or a kOps manifest.
import type { LiveSubnetwork } from './live';
import type { Settings } from './settings';

/** Each is an instruction that can end a sentence. */
export interface ClashAdvice {
  renameSubnet(tier: string): string;
  /** `keepsSize` is false if the size or the range that the tier states is in the way. */
  adoptSubnet(tier: string, live: LiveSubnetwork, keepsSize: boolean): string;
  useSubnet(live: LiveSubnetwork): string;
  useNetwork(name: string): string;
  readonly renameNetwork: string;
}

const IN_PROPS: ClashAdvice = {
  renameSubnet: (tier) => `subnetNames: { "${tier}": "another-name" }`,
  adoptSubnet: (tier, _, keepsSize) =>
    `adoptSubnets: ["${tier}"]${keepsSize ? '' : ", without the tier's size or pin"}`,
  useSubnet: ({ network, name }) => `ClusterNetwork.fromLookup with network: "${network}", subnetwork: "${name}"`,
  useNetwork: (name) => `existingNetwork: "${name}"`,
  renameNetwork: 'choose another networkName',
};

export function clashAdvice({ manifestNames, sharedVpc, hostProject }: Settings): ClashAdvice {
  if (!manifestNames) return IN_PROPS;
  const useNetwork = (name: string): string =>
    `networkID: "${sharedVpc ? `${hostProject}/` : ''}${name}" in the manifest`;
  return {
    renameSubnet: (tier) =>
      `another name than "${manifestNames[tier] ?? tier}" in the manifest, both in its subnets and in its instance groups`,
    adoptSubnet: (tier, { cidr }) =>
      `give "${manifestNames[tier] ?? tier}" cidr: "${cidr}" in the manifest, and set the prop adoptSubnets: ["${tier}"]`,
    useSubnet: ({ network, name, cidr }) =>
      `give it id: "${name}" and cidr: "${cidr}", set ${useNetwork(network)}, and remove the prop preflight`,
    useNetwork,
    renameNetwork: 'choose other names with the prop kopsNames: false',
  };
}
