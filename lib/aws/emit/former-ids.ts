import { Aspects, CfnElement, CfnResource, Stack } from 'aws-cdk-lib';
import { Construct, type IConstruct } from 'constructs';

/** Gives everything in a construct that `lock move` has renamed the logical ID that it had at first. */
export function keepLogicalIds(scope: IConstruct, [firstPath]: readonly string[]): void {
  Aspects.of(scope).add({
    visit(element) {
      if (!CfnElement.isCfnElement(element)) return;
      const { stack, logicalId, node } = element;
      const isOverridden = stack.resolve(logicalId) !== stack.getLogicalId(element);
      const formerId = idAt(firstPath + node.path.slice(scope.node.path.length));
      if (!isOverridden && formerId !== stack.getLogicalId(element)) element.overrideLogicalId(formerId);
    },
  });
}

/** The logical ID that the CDK gives a resource at this path in a stack. */
function idAt(path: string): string {
  const stack = new Stack(new Construct(undefined as never, ''), 'Probe');
  const ids = path.split('/');
  const scope = ids.slice(0, -1).reduce((parent, id) => new Construct(parent, id), stack as Construct);
  return stack.getLogicalId(new CfnResource(scope, ids.at(-1)!, { type: 'Probe' }));
}
