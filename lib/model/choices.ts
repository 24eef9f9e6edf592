/** Decisions other than addresses that a live network depends on, such as the zone of its only NAT gateway. */
export class Choices {
  public readonly made: Record<string, string> = {};

  constructor(public readonly earlier: Readonly<Record<string, string>> = {}) {}

  /** The option chosen before, while it is still on offer, and otherwise the first. */
  public pick<T>(key: string, options: readonly T[], label: (option: T) => string): T | undefined {
    const choice = options.find((option) => label(option) === this.earlier[key]) ?? options.at(0);
    if (choice !== undefined) this.made[key] = label(choice);
    return choice;
  }

  /** Records what the props dictate. Returns the earlier value, if that was another. */
  public replace(key: string, value: string): string | undefined {
    this.made[key] = value;
    return this.earlier[key] === value ? undefined : this.earlier[key];
  }
}
