// Conditions on a subnet's live secondary ranges. GKE changes those at any time, so only a plan can know them.
import { REFRESH } from '../../model/gce/live';
import type { Destination } from '../emit';
import type { Condition, Element } from '../framework';

/** Terraform leaves the list alone, so it would pass over a range that is missing. */
export function hasRanges(names: readonly string[]): Condition {
  const has = names.map((name) => `contains(self.secondary_ip_range[*].range_name, "${name}")`);
  return {
    condition: `\${${has.join(' && ')}}`,
    errorMessage:
      'The subnet lacks one of its secondary ranges. Add it with gcloud compute networks subnets update --add-secondary-ranges.',
  };
}

/** Terraform sets the whole list, so it would remove a range that someone has added since the last look-up. */
export function addOtherRangesCheck(
  subnet: Element,
  subnetName: string,
  known: readonly string[],
  { framework, provider }: Destination,
): void {
  // Terraform puts off reading a data source until the apply if it refers directly to a resource that changes, or has a
  // condition of its own. Through a local value, it waits only for a subnet that does not exist yet.
  const selfLink = framework.addLocal(subnet, 'self_link', subnet.getStringAttribute('self_link'));
  const type = 'google_compute_subnetwork';
  const { friendlyUniqueId } = framework.addBlock(subnet, 'live', {
    type,
    isData: true,
    provider,
    arguments: { selfLink },
  });
  const live = `data.${type}.${friendlyUniqueId}`;
  const names = known.map((name) => `"${name}"`).join(', ');
  const others = `setsubtract(${live}.secondary_ip_range[*].range_name, [${names}])`;
  framework.addPrecondition(subnet, 'ranges_checked', {
    condition: `\${length(${others}) == 0}`,
    errorMessage:
      `This plan would remove \${join(", ", ${others})} from the secondary ranges of subnet ${subnetName}. ` +
      `To keep what GKE or others have added, set preflight: true, and ${REFRESH}.`,
  });
}
