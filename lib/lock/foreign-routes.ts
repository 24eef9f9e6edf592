// An adopted route table may have routes that stay the user's. No synth emits them, so the judge cannot see what an edit does to them.
import { warning } from '../core/findings';
import { listOf } from '../core/input';
import type { Identities } from '../model/adoption';
import { destinationIn } from '../model/aws/connections';
import { kindOf, namesIn } from '../model/resources';
import type { Harm, ResourceDiff } from './differences';

export function harmsToForeignRoutes(changes: readonly ResourceDiff[], identities: Identities = {}): Harm[] {
  const routesIn = (table: string): readonly string[] => identities[table]?.foreignRoutes ?? [];
  return changes.flatMap(({ action, key, title, fields }): Harm[] => {
    if (kindOf(key) === 'route' && action === 'add') {
      const destination = destinationIn(key);
      if (!routesIn(`route-table${key.slice('route'.length, -destination.length - 1)}`).includes(destination))
        return [];
      const fault = `${title} is new, but that table had a route of yours to ${destination} when it was adopted, and AWS refuses a second`;
      const fix = 'If that is still there, first delete it, or move or import it to the address of the new one';
      return [{ ...warning('unchecked-edit', fault, fix), harms: [`unchecked-edit ${key}`] }];
    }
    const { from, to } = fields.find(({ name }) => /^route_?table_?id$/i.test(name)) ?? {};
    const lost = kindOf(key) === 'route-table-association' && from !== to ? routesIn(String(from).slice(1)) : [];
    if (lost.length === 0) return [];
    const fault = `subnet ${namesIn({ ref: key }).join('-')} leaves the route table that had your own routes to ${listOf(lost)} when it was adopted`;
    return [{ ...warning('traffic-cut', fault, 'Give its new table those routes too'), harms: [`traffic-cut ${key}`] }];
  });
}
