// Names the attachments of transit gateways. A name goes into a logical ID or an address, so it must outlast a new spelling of the ID.
import { isToken } from '../../core/input';
import { kindOf, namesIn } from '../resources';
import type { Outline } from '../outline';

/** What a token stands for, in the engine's own terms. */
export type ResolveToken = (token: string) => unknown;

/**
 * By gateway ID. A literal ID is its own name. A token's text differs from one synth to the next, so a new one is named
 * by its position, and a deployed one is found by what it stands for. An ID that takes the place of a token, or the
 * reverse, keeps the name, and the cloud then finds whether it is the same.
 */
export function attachmentNames(
  ids: readonly string[],
  deployed: Outline = {},
  resolve: ResolveToken = String,
): Map<string, string> {
  const old = Object.entries(deployed).flatMap(([ref, { fields }]) =>
    kindOf(ref) === 'transit-gateway-attachment'
      ? { name: namesIn({ ref })[0], id: String(fields.transitGatewayId) }
      : [],
  );
  const wasToken = ({ id }: { id: string }): boolean => !id.startsWith('tgw-');
  const usual = (id: string): string => (isToken(id) ? String(ids.filter(isToken).indexOf(id)) : id);
  const names = new Map<string, string>();
  const isFree = (name: string): boolean => ![...names.values()].includes(name);
  const keep = (fits: (id: string, attachment: (typeof old)[number]) => boolean): void => {
    for (const id of ids.filter((each) => !names.has(each))) {
      const found = old.find((attachment) => isFree(attachment.name) && fits(id, attachment));
      if (found) names.set(id, found.name);
    }
  };
  keep((id, attachment) => attachment.id === id);
  // With one gateway there is nothing to tell apart, so its token is not resolved before the app is complete.
  if (ids.length > 1 || old.length > 1) {
    const meaning = (id: string): string => lettersAndDigits(JSON.stringify(resolve(id)) ?? id);
    keep((id, attachment) => isToken(id) && lettersAndDigits(attachment.id) === meaning(id));
    // A reference to another stack becomes an import only later, and the name of that import has the reference in it.
    keep((id, attachment) => isToken(id) && lettersAndDigits(attachment.id).includes(meaning(id)));
  }
  keep((id, attachment) => isToken(id) && attachment.name === usual(id));
  keep((id, attachment) => isToken(id) || wasToken(attachment));
  for (const id of ids.filter((each) => !names.has(each))) {
    let name = usual(id);
    while (!isFree(name)) name += 'x';
    names.set(id, name);
  }
  return names;
}

function lettersAndDigits(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, '');
}
