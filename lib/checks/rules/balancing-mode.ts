import type { BackendService } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

/** The modes that GCE accepts, with the usual one first. Undefined if that cannot be worked out. */
function balancingModes({ scheme, protocol, passthrough }: BackendService, isNeg: boolean): string[] | undefined {
  if (passthrough) return ['CONNECTION'];
  if (scheme === undefined || protocol === undefined) return undefined;
  return [protocol === 'TCP' || protocol === 'SSL' ? 'CONNECTION' : 'RATE', ...(isNeg ? [] : ['UTILIZATION'])];
}

const JUDGED = ['CONNECTION', 'RATE', 'UTILIZATION'];

export const BALANCING_MODE: Rule = {
  id: 'balancing-mode',
  *check({ backendServices }) {
    for (const service of backendServices) {
      for (const { mode, defaulted, isNeg } of service.backends) {
        const modes = balancingModes(service, isNeg);
        if (!modes || !JUDGED.includes(mode!)) yield unchecked(service);
        else if (!modes.includes(mode!)) {
          yield error(
            service,
            `has a backend with the balancing mode ${mode}${defaulted ? ', by default' : ''}, which GCE refuses ` +
              `for it under the scheme ${service.scheme}`,
            `set balancing_mode = "${modes[0]}"`,
          );
        }
      }
    }
  },
};
