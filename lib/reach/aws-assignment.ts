// Which route table or network ACL a subnet has: the one that it is associated with, or else its VPC's default.
import { Members, membersBy } from '../resources/members';
import type { Resource } from '../resources/resource';
import { SUBNET, VPC } from '../resources/types';
import type { Value } from '../resources/value';
import type { Side } from './reach';

export interface AssignmentTypes {
  /** The types of the table or the ACL. */
  readonly owners: readonly string[];
  readonly associations: readonly string[];
  /** The property by which an association, a route or a rule names one. */
  readonly key: string;
  /** The attribute of a VPC that names its default one. Terraform's `aws_default_*` resource has it too. */
  readonly defaultKey: string;
}

export interface Assigned {
  /** Several if it is one of them, and none if it is unknown. */
  readonly keys: readonly string[];
  /** Nothing here associates the subnet, and another stack may. */
  readonly isPresumed: boolean;
  readonly through: readonly Resource[];
}

/** A VPC's default table or ACL has the key of the VPC. */
export class Assignments {
  private readonly defaults = new Map<string, string>();
  private readonly managed = new Map<string, Resource>();
  private readonly associations: Members<Resource>;
  private readonly otherSide: Members<Resource>;

  constructor(
    private readonly side: Side,
    private readonly types: AssignmentTypes,
  ) {
    const { resources, other } = side;
    for (const vpc of resources.ofType(...VPC)) {
      const id = vpc.props.get(types.defaultKey).text();
      if (id) this.defaults.set(`${vpc.stack} ${id}`, vpc.address);
    }
    for (const owner of resources.ofType(...types.owners).filter(({ type }) => type.startsWith('aws_default_'))) {
      const vpc = resources.keyOf(owner.props.get('vpc_id', types.defaultKey), owner, ...VPC);
      if (!vpc) continue;
      this.defaults.set(owner.address, this.canonical(vpc));
      this.managed.set(this.canonical(vpc), owner);
    }
    this.associations = membersBy(resources, types.associations, 'subnet_id', SUBNET);
    this.otherSide = membersBy(other, types.associations, 'subnet_id', SUBNET);
  }

  public readonly canonical = (key: string): string => this.defaults.get(key) ?? key;

  /** The `aws_default_*` resource of a VPC, if it has one. */
  public managedDefault(vpc: string): Resource | undefined {
    return this.managed.get(vpc);
  }

  /** An empty index of what tables or ACLs have in them. */
  public contents<T>(): Members<T> {
    return new Members(this.side.resources, this.types.owners, this.canonical);
  }

  /** The keys of the tables or ACLs that a property of `from` may name. */
  public keysIn(value: Value, from: Resource): string[] {
    const key = this.side.resources.keyOf(value, from, ...this.types.owners);
    return (key ? [key] : (value.unknown?.among ?? [])).map(this.canonical);
  }

  public of(subnet: Resource): Assigned {
    const [association] = this.associations.of(subnet.address);
    if (association) {
      const keys = this.keysIn(association.props.get(this.types.key), association);
      return { keys, isPresumed: false, through: [association] };
    }
    const perhaps = this.associations.perhapsOf(subnet.address);
    const missing = this.otherSide.of(subnet.address);
    const vpc = this.side.resources.keyOf(subnet.props.get('vpc_id'), subnet, ...VPC);
    return {
      keys: vpc && perhaps.length === 0 ? [vpc] : [],
      isPresumed: missing.length === 0,
      through: [...perhaps, ...missing],
    };
  }

  /** The associations of subnets that are made elsewhere. */
  public unplaced(): Resource[] {
    const { associations, side } = this;
    return associations.owners.filter((key) => !side.resources.at(key)).flatMap((key) => associations.of(key));
  }
}
