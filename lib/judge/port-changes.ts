// Which changes of the allowed ports are a finding. A rule for many ports does not tell which of them are in use.
import { Ports } from '../reach/ports';

/** A rule for this many ports or fewer is there for those ports. A wider one is there for replies, or for everything. */
const FEW = 100;
const SERVICE_PORTS = Ports.between(0, 1023);
/** Every cluster calls out on this one. */
const HTTPS = Ports.between(443);

/** Undefined if ports are lost, but nothing shows that they were used. */
export function cutsTraffic(before: Ports, after: Ports, isOutbound: boolean): boolean | undefined {
  const lost = before.without(after);
  if (lost.size === 0) return false;
  const wasNamed = lost.size <= FEW || (before.size < Ports.ALL.size && lost.and(SERVICE_PORTS).size > 0);
  return after.size === 0 || wasNamed || (isOutbound && lost.and(HTTPS).size > 0) || undefined;
}

export function opensPorts(gained: Ports): boolean {
  return gained.size > 0 && (gained.size <= FEW || gained.and(SERVICE_PORTS).size > 0);
}
