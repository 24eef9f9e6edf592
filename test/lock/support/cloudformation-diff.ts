// What @aws-cdk/cloudformation-diff finds between two outputs of an app.
import { fullDiff, ResourceImpact } from '@aws-cdk/cloudformation-diff';
import type { Destroyed } from './agreement';

const ACTIONS = {
  [ResourceImpact.WILL_DESTROY]: 'delete',
  [ResourceImpact.WILL_REPLACE]: 'replace',
  [ResourceImpact.MAY_REPLACE]: 'replace',
};

export function destroyedBetween(before, after): Destroyed[] {
  const { changes } = fullDiff(asOneTemplate(before), asOneTemplate(after)).resources;
  return Object.entries(changes).flatMap(([address, { changeImpact, oldResourceType }]) =>
    changeImpact in ACTIONS
      ? {
          address,
          type: oldResourceType!,
          action: ACTIONS[changeImpact],
          isCertain: changeImpact !== ResourceImpact.MAY_REPLACE,
        }
      : [],
  );
}

/** The diff reads one template. So each logical ID gets its stack's name, and each import becomes what it imports. */
function asOneTemplate(templates) {
  const stacks = Object.entries<any>(templates).map(([stack, template]) => {
    const { Resources = {}, Outputs = {} } = JSON.parse(
      JSON.stringify(template).replace(/("Ref":|"Fn::GetAtt":\[)"(?!AWS::)/g, `$&${stack} `),
    );
    return {
      resources: Object.entries(Resources).map(([id, resource]) => [`${stack} ${id}`, resource]),
      exports: Object.values<any>(Outputs).flatMap(({ Export, Value }) => (Export ? [[Export.Name, Value]] : [])),
    };
  });
  const exported = Object.fromEntries(stacks.flatMap(({ exports }) => exports));
  const Resources = Object.fromEntries(stacks.flatMap(({ resources }) => resources));
  return JSON.parse(JSON.stringify({ Resources }), (_, value) => exported[value?.['Fn::ImportValue']] ?? value);
}
