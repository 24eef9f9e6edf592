// A CloudFormation template, and its place among others.
import { fieldsOf } from '../../core/source';

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

export interface Template {
  readonly file: string;
  readonly body: Record<string, unknown>;
  readonly stackName?: string;
  /** Starts the address of each resource, in place of `file`. Two versions of one stack have the same. */
  readonly id?: string;
  /** Stacks of one environment see each other's exports. */
  readonly environment?: string;
  /** Logical ID → the path of its construct, for a template that does not record that itself. */
  readonly constructPaths?: ReadonlyMap<string, string>;
  /** For a nested stack: the template that deploys it, and its logical ID there. */
  readonly parent?: { readonly template: Template; readonly logicalId: string };
}

export function isTemplate(document: unknown): document is Template['body'] {
  const { Resources: resources, AWSTemplateFormatVersion: version } = fieldsOf(document);
  return version !== undefined || Object.values(fieldsOf(resources)).some((resource) => 'Type' in fieldsOf(resource));
}

/** Whether a template is `file`, or is nested in it at any depth. */
export function isWithin(template: Template | undefined, file: string): boolean {
  return template !== undefined && (template.file === file || isWithin(template.parent?.template, file));
}
