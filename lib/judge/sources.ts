// Whom a list of rules admits before a deploy and after it.
import { Cidr } from '../core/cidr';
import { distinct } from '../core/collections';
import { listOf } from '../core/input';
import { FreeSpace } from '../layout/free-space';
import { type Destination, fit, ipv4Range } from '../reach/destination';
import { isOwnIpv6Range } from '../reach/firewalls';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_GLOBAL_ADDRESS, GCE_SUBNET, SUBNET, VPC, VPC_RANGE } from '../resources/types';
import { type Consequence, warn } from './consequence';
import type { Change, Edit } from './deploy';

/** A range or a group that joins or leaves the network in this deploy does not count, as nothing is in it. */
export class Sources {
  private readonly joining: Destination[];
  private readonly leaving: Destination[];

  constructor(private readonly edit: Edit) {
    const [had, has] = [edit.before, edit.after].map(ownRanges);
    const onlyIn = (some: Set<string>, others: Set<string>): Destination[] =>
      [...some].filter((range) => !others.has(range)).map((range) => ipv4Range(Cidr.parse(range)));
    [this.joining, this.leaving] = [onlyIn(has, had), onlyIn(had, has)];
  }

  public gained(from: readonly Destination[], to: readonly Destination[]): Destination[] {
    return outside(to, [...from, ...this.joining]).filter((each) => this.counts(each));
  }

  public lost(from: readonly Destination[], to: readonly Destination[]): Destination[] {
    return outside(from, [...to, ...this.leaving]).filter((each) => this.counts(each));
  }

  public *tell(
    subject: Resource,
    gained: readonly Destination[],
    lost: readonly Destination[],
    causes: readonly Change[],
  ): Iterable<Consequence> {
    for (const object of this.names(gained)) yield { ...warn('traffic-opened', subject, 'now admits', causes), object };
    for (const object of this.names(lost))
      yield { ...warn('traffic-cut', subject, 'no longer admits all of', causes), object };
  }

  public list(sources: readonly Destination[]): string {
    return listOf(this.names(sources));
  }

  private names(sources: readonly Destination[]): string[] {
    const names = sources.map(({ key, form, name }) => {
      const group = this.edit.after.at(key);
      if (group) return nameOf(group);
      return form === 'ipv4' || form === 'ipv6' || key === name ? key : 'a source that is known only at the deploy';
    });
    return distinct(names);
  }

  /** A network's IPv6 range comes and goes with its IPv4 one. */
  private counts({ key }: Destination): boolean {
    const group = this.edit.before.at(key) ?? this.edit.after.at(key);
    return group ? this.edit.keeps(group) : !isOwnIpv6Range(key);
  }
}

/** The sources that have an address outside `others`. One that is no range is compared by how it is written. */
export function outside(sources: readonly Destination[], others: readonly Destination[]): Destination[] {
  const keys = new Set(others.map(({ key }) => key));
  const ranges = others.flatMap(({ cidr }) => cidr ?? []);
  return sources.filter((source) => {
    if (keys.has(source.key)) return false;
    if (source.cidr) return FreeSpace.of(source.cidr, ranges).size > 0;
    return !others.some((other) => fit(other, source) !== undefined);
  });
}

function ownRanges(resources: Resources): Set<string> {
  const stated = resources
    .ofType(...VPC, ...VPC_RANGE, ...SUBNET, ...GCE_SUBNET)
    .flatMap(({ props }) => [
      props.get('cidr_block', 'ip_cidr_range'),
      ...props.all('secondary_ip_range.ip_cidr_range'),
    ])
    .map((value) => value.cidr());
  const reserved = resources
    .ofType(...GCE_GLOBAL_ADDRESS)
    .map(({ props }) => Cidr.tryParse(`${props.get('address').text()}/${props.get('prefix_length').text()}`));
  return new Set([...stated, ...reserved].flatMap((cidr) => (cidr ? String(cidr) : [])));
}
