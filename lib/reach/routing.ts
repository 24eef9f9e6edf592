// Which route traffic takes, on either cloud.
import type { Resource } from '../resources/resource';
import type { Value } from '../resources/value';
import { type Destination, fit, isOnInternet } from './destination';

export interface Route {
  /** The route's own resource, or the table that it is written in. */
  readonly resource: Resource;
  readonly props: Value;
  readonly destination: Destination;
  /** On GCE, the lowest wins among routes to one destination. */
  readonly priority?: number;
}

/** The route that fits best, and those that might take its place. `perhaps` may or may not apply to the subnet. */
export function chooseRoute(
  routes: readonly Route[],
  perhaps: readonly Route[],
  to: Destination,
): { best?: Route; rivals: Route[] } {
  const scoreOf = ({ destination, priority = 0 }: Route): number =>
    (fit(destination, to) ?? -Infinity) * 100_000 - priority;
  const best = routes.reduce<Route | undefined>(
    (chosen, route) => (scoreOf(route) > (chosen ? scoreOf(chosen) : -Infinity) ? route : chosen),
    undefined,
  );
  const score = best ? scoreOf(best) : -Infinity;
  const mayHide = ({ destination }: Route): boolean => {
    if (best?.destination.key === to.key || destination.cidr?.prefix === 0) return false;
    if (to.form === 'list' || to.form === 'unknown') return destination.form !== 'ipv6';
    // A table has one default route, and a prefix list is never that.
    return destination.form === 'unknown' || (destination.form === 'list' && !isOnInternet(to));
  };
  return {
    best,
    rivals: [...routes.filter(mayHide), ...perhaps.filter((route) => mayHide(route) || scoreOf(route) > score)],
  };
}
