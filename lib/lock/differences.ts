// What differs between two versions of a network, and the harm in that.
import type { Finding } from '../core/findings';
import type { Change } from '../judge/deploy';

export interface Harm extends Finding {
  /** One text for each of its consequences, by which the lock knows that it was accepted. */
  readonly harms: readonly string[];
}

export interface ResourceDiff {
  readonly action: Change['action'];
  /** Its key in our model, or else its logical ID or its address. */
  readonly key: string;
  /** The resource, in words. */
  readonly title: string;
  /** For a change or a replacement: each field that differs. One that refers to a replaced resource reads the same twice. */
  readonly fields: readonly { readonly name: string; readonly from?: unknown; readonly to?: unknown }[];
}
