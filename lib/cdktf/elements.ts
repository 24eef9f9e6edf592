// The elements that we add to a stack. Their classes are made at run time, since their base classes are the user's library's.
import type { TerraformElement, TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { type Block, type Condition, type Element, inSnakeCase } from '../terraform/framework';
import { hclAttributes, hclReference } from './hcl';
import type { Library } from './library';

/** Blocks of one sort, such as `moved`. Each value is an address, unless it is an `id`. */
type AddressBlocks = () => readonly object[];

export interface Elements {
  /** A block of any type, with no provider's bindings. */
  block(scope: Construct, id: string, block: Block): Element;
  output(scope: Construct, id: string, text: string): void;
  precondition(scope: Element, id: string, condition: Condition): void;
  /** cdktf's own `importFrom` and `moveTo` would make every synth run `terraform version`. */
  addressBlocks(
    scope: Construct,
    id: string,
    sort: 'import' | 'moved' | 'removed',
    blocks: AddressBlocks,
  ): TerraformElement;
}

export function elementsOf(library: Library): Elements {
  const withArguments = (Base: typeof TerraformResource): typeof TerraformResource =>
    class extends Base {
      public values: object = {};

      protected override synthesizeAttributes(): object {
        return structuredClone(this.values);
      }

      protected override synthesizeHclAttributes(): object {
        return hclAttributes(this.values);
      }
    };
  // A data source has the same constructor, and the same two methods to override.
  const [Resource, DataSource] = [library.TerraformResource, library.TerraformDataSource as never].map(withArguments);

  class TextOutput extends library.TerraformOutput {
    protected override synthesizeHclAttributes(): object {
      return hclAttributes({ value: this.value });
    }
  }

  // cdktf's own class takes a precondition, and never writes it.
  class CheckedOutput extends library.TerraformOutput {
    protected override synthesizeAttributes(): object {
      return { value: this.value, precondition: inSnakeCase([this.precondition]) };
    }

    protected override synthesizeHclAttributes(): object {
      return { value: this.value, precondition: { value: inSnakeCase(this.precondition), isBlock: true } };
    }
  }

  class Addresses extends library.TerraformElement {
    constructor(
      scope: Construct,
      id: string,
      private readonly sort: string,
      private readonly blocks: AddressBlocks,
    ) {
      super(scope, id);
    }

    public override toTerraform(): object {
      return this.blocks().length > 0 ? { [this.sort]: this.blocks() } : {};
    }

    public override toHclTerraform(): object {
      if (this.sort === 'removed' && this.blocks().length > 0) {
        refuse(
          'cannot-build',
          'this adopted network needs `removed` blocks, which cdktf cannot write as HCL, so an apply would destroy what they keep',
          'write JSON',
        );
      }
      const inHcl = (block: object): object =>
        Object.fromEntries(
          Object.entries(block).map(([name, value]) => [name, name === 'id' ? value : hclReference(value)]),
        );
      return { [this.sort]: this.blocks().map(inHcl) };
    }
  }

  return {
    block: (scope, id, { type, isData, arguments: values }) =>
      Object.assign(new (isData ? DataSource : Resource)(scope, id, { terraformResourceType: type }), {
        values: inSnakeCase(values),
      }),
    output: (scope, id, value) => new TextOutput(scope, id, { value }),
    precondition: (scope: Element & Construct, id, precondition) =>
      new CheckedOutput(scope, id, { value: true, precondition }),
    addressBlocks: (scope, id, sort, blocks) => new Addresses(scope, id, sort, blocks),
  };
}
