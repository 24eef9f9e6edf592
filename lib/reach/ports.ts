const LAST_PORT = 65_535;

type Span = readonly [from: number, to: number];

/** A set of ports. */
export class Ports {
  public static readonly ALL = Ports.between(0, LAST_PORT);
  public static readonly NONE = new Ports([]);

  public static between(from: number, to = from): Ports {
    return new Ports(from <= to ? [[Math.max(from, 0), Math.min(to, LAST_PORT)]] : []);
  }

  /** The spans are in order, and do not touch. */
  private constructor(private readonly spans: readonly Span[]) {}

  public get size(): number {
    return this.spans.reduce((sum, [from, to]) => sum + to - from + 1, 0);
  }

  public and(other: Ports): Ports {
    const shared = this.spans.flatMap(([from, to]) =>
      other.spans.map(([start, end]): Span => [Math.max(from, start), Math.min(to, end)]),
    );
    return new Ports(shared.filter(([from, to]) => from <= to));
  }

  public or(other: Ports): Ports {
    return this.others().without(other).others();
  }

  public without(other: Ports): Ports {
    return this.and(other.others());
  }

  public inSpansOfAtMost(size: number): Ports {
    return new Ports(this.spans.filter(([from, to]) => to - from < size));
  }

  /** As in "TCP port 22". */
  public of(protocol: string): string {
    return String(this).replace('port', `${protocol} port`);
  }

  public toString(): string {
    if (this.size === Ports.ALL.size) return 'every port';
    const spans = this.spans.map(([from, to]) => (from === to ? from : `${from}-${to}`));
    return `port${this.size === 1 ? '' : 's'} ${spans.join(', ')}`;
  }

  private others(): Ports {
    const starts = [0, ...this.spans.map(([, to]) => to + 1)];
    const gaps = starts.map((from, index): Span => [from, (this.spans[index]?.[0] ?? LAST_PORT + 1) - 1]);
    return new Ports(gaps.filter(([from, to]) => from <= to));
  }
}
