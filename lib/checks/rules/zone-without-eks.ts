import { ZONES_WITHOUT_EKS } from '../../model/aws/multi-zone';
import type { PartlyKnown } from '../inventory';
import { error, type Rule } from '../rule';
import { zonesOf } from '../zones';

export function eksZoneFault(zones: PartlyKnown<string>): string | undefined {
  const refused = zones.find((zone) => ZONES_WITHOUT_EKS.includes(zone!));
  return refused && `is an EKS cluster with a subnet in ${refused}, where EKS does not run`;
}

export const ZONE_WITHOUT_EKS: Rule = {
  id: 'zone-without-eks',
  *check({ multiZoneServices }) {
    for (const service of multiZoneServices) {
      const fault = service.kind === 'eks' && eksZoneFault(zonesOf(service));
      if (fault) yield error(service, `${fault}; leave that subnet out`);
    }
  },
};
