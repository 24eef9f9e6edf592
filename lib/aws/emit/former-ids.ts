import { Aspects, CfnElement, CfnResource, Names, Stack } from 'aws-cdk-lib';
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
  const stack = new Stack(newRoot(), 'Probe');
  const ids = path.split('/');
  return stack.getLogicalId(new CfnResource(constructAt(stack, ids.slice(0, -1)), ids.at(-1)!, { type: 'Probe' }));
}

/** What `Names.uniqueId` gives a construct at this path in an app. */
export function uniqueIdAt(path: string): string {
  return Names.uniqueId(constructAt(newRoot(), path.split('/')));
}

/** What `Names.uniqueResourceName` gives a construct at this path in a stack. */
export function resourceNameAt(stackName: string, path: string, maxLength: number): string {
  const stack = new Stack(newRoot(), 'Probe', { stackName });
  return Names.uniqueResourceName(constructAt(stack, path.split('/')), { maxLength });
}

function newRoot(): Construct {
  return new Construct(undefined as never, '');
}

function constructAt(scope: Construct, ids: readonly string[]): Construct {
  return ids.reduce((parent, id) => new Construct(parent, id), scope);
}
